"""From documents to entities."""
