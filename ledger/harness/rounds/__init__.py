"""Rounds of lanes: set one up from a battery, run its agents, and prepare its judging."""
