"""Recipes, stages and run folders."""
