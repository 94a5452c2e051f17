"""The training loop. It knows nothing of coreference."""
