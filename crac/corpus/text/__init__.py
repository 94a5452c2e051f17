"""Words and sentences from a string."""
