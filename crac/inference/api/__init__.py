"""What the library's callers touch."""
