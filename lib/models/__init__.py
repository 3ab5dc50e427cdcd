"""Torch models. Only the modules that run one import torch, so the rest starts quickly."""
