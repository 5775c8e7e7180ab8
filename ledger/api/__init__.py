"""The `Ledger` class, and the operations behind its methods."""
