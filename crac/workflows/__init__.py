"""Jobs made of several steps: submissions and experiments."""
