"""A comparison in words: its verdicts, caveats, plans and claims."""
