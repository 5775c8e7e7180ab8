"""The agents that the harness can start, and what their logs tell while they run."""
