"""A reviewer's decisions about the missed names, which hold from version to version."""
