"""What agents said and did: one attempt, two side by side, and searches through all of them."""
