"""Corpora, their training targets, examples, and the order of the examples."""
