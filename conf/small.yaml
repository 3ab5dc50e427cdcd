# For a small corpus and the small model: `--config small`. A rare name gets more pairs than the defaults
# give it, in about as many tokens, since the hosts are short.
budget: 0.5
short_hosts: 0.1
