"""The networks above the encoder, which score mentions and antecedents."""
