"""Coreference metrics. Never imports torch."""
