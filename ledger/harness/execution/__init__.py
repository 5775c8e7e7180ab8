"""Run one command or check, confined and timed, and see what it changed."""
