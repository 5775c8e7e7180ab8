"""The stored form: one append-only Delta table, whose commits form a hash chain."""
