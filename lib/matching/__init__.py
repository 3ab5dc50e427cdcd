"""What counts as a mention of a name or a term, by an exact policy and an inflected one."""
