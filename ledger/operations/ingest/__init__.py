"""Bring files in: decide what each arrival means, and append it exactly once."""
