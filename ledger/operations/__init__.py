"""What can be done to a ledger. Each returns a typed result, and prints nothing."""
