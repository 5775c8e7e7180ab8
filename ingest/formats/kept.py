"""Files of a run that are stored as they are and enter no figure, such as a check's log."""

from __future__ import annotations

from collections.abc import Iterator

from ingest.check_reports import ctrf, junit
from ingest.records import Document
from ingest.source import Piece
from ingest.unpacked import Tested
from ingest.validation import Reading


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    yield 1, Document()


def tests(content: bytes, piece: Piece) -> Iterator[Tested]:
    return junit(content) if piece.path.endswith(".xml") else ctrf(content)
