"""`entaug finetune`: teach a trained model names."""
