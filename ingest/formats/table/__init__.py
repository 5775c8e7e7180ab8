"""Results in a CSV, TSV or Parquet file."""

from ingest.formats.table.sheets import find, read

__all__ = ["find", "read"]
