"""From scores to entities, over a document of any length."""
