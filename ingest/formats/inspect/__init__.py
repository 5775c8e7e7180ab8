"""Inspect's logs."""

from ingest.formats.inspect.logs import find, masker
from ingest.formats.inspect.results import read

__all__ = ["find", "masker", "read"]
