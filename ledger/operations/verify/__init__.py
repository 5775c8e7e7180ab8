"""Check that nothing stored was changed, removed or rolled back."""
