"""The encoder, the heads, and their stored form."""
