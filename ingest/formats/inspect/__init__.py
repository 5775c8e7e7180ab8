"""Inspect's logs."""

from ingest.formats.inspect.logs import find, masker
from ingest.formats.inspect.results import notes, read
from ingest.formats.inspect.transcript import steps

__all__ = ["find", "masker", "notes", "read", "steps"]
