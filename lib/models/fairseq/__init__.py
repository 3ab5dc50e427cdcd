"""Reading a fairseq translation model, with no fairseq installed."""
