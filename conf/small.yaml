# The small model, for a CPU and a corpus of about 100,000 pairs: `--config small`.
# The method's defaults suit that size by themselves.
preset: small
