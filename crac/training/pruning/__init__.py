"""Structured pruning: removing the attention heads and neurons that the loss misses least."""
