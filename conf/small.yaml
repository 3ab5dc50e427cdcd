# For a small corpus and the small model: `--config small`. A rare name gets more pairs than the defaults
# give it, and short hosts keep down the tokens that they cost.
budget: 0.5
short_hosts: 0.1
