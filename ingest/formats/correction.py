"""Read a correction, which the ledger's own commands write."""

from __future__ import annotations

from collections.abc import Iterator

from ingest.parsing import parse_object
from ingest.records import Correction
from ingest.source import Piece
from ingest.validation import Reading, strictly


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    yield 1, strictly(Correction, parse_object(content))
