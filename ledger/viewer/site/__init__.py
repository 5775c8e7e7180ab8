"""The pages of `roundledger view`. They know nothing of whether they are served or written."""
