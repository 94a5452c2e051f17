"""The pretrained transformer, its adapters, and its faster form for a CPU."""
