"""The ways to train antecedent scores, each with the way to decode the scores that it gives.

These modules use only the methods of tensors, so a recipe can be checked without importing torch.
"""
