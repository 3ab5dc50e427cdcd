"""A corpus as blocks of pairs that any executor can read on its own."""
