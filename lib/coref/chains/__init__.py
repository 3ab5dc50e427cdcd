"""Linking mentions into chains, and comparing two sets of chains."""
