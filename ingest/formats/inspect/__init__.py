"""Inspect's logs."""

from ingest.formats.inspect.logs import find
from ingest.formats.inspect.results import read

__all__ = ["find", "read"]
