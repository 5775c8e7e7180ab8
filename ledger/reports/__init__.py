"""Arrange what the views compute, and write it out. Nothing here computes a figure."""
