"""Results in a CSV, TSV or Parquet file."""

from ingest.formats.table.opening import masker
from ingest.formats.table.sheets import find, read

__all__ = ["find", "masker", "read"]
