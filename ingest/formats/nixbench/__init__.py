"""NixBench's runs and studies."""

from ingest.formats.nixbench.criteria import notes, tests
from ingest.formats.nixbench.folders import find, find_folder
from ingest.formats.nixbench.results import read

__all__ = ["find", "find_folder", "notes", "read", "tests"]
