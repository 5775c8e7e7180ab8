"""Results in a CSV or TSV file."""

from ingest.formats.table.sheets import find, read

__all__ = ["find", "read"]
