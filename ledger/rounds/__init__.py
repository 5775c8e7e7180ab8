"""The harness: set up rounds, run agents and checks, and write ordinary round folders."""
