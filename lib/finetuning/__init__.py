"""Teaching names to a trained Hugging Face model, while it keeps all else that it knows."""
