"""Rounds in the protocol's layout: a plan, and an event stream and a result for each lane."""
