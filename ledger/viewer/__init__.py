"""A ledger as HTML, from the same answers that the commands print."""
