"""The methods of `Ledger`, by topic. Each imports what it needs, so a command starts quickly."""
