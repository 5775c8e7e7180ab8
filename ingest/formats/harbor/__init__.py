"""Harbor's jobs and trials."""

from ingest.formats.harbor.folders import find, find_folder
from ingest.formats.harbor.trials import notes, read

__all__ = ["find", "find_folder", "notes", "read"]
