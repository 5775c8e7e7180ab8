"""Hidden-check tasks: an agent gets a starter and a prompt, and must pass an evaluator."""
