"""Multilingual coreference resolution."""

__version__ = "0.1.0"
