"""What passing a model on needs: its provenance, its card, and its adapters one by one."""
