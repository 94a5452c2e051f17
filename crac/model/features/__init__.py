"""From a document to the arrays that a model reads."""
