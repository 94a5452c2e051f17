"""Documents, file formats and treebanks. Never imports torch."""
