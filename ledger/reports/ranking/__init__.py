"""A ranking in words: its table, its pairs, its caveats and the health of its tasks."""
