"""Many arms at once: their order, how sure it is, what they cost, and which tasks decide it."""
