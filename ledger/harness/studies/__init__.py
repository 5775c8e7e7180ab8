"""Run rounds or sweeps one after another, until a rule says to stop."""
