"""Run agents and checks, and write what happened as ordinary folders for `ingest`."""
