"""Documents, treebanks, and the files that hold them.

Nothing here imports torch, though spaCy does once plain text is tokenised.
"""
