"""The record of each stored source, and the hash chain over those records."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from ingest.source import Piece

GENESIS = "0" * 64

Arrival = Literal["new", "grown", "completed", "revised", "reverted"]


def sha256(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Entry:
    """One arrival of a source: which bytes were stored, and where they belong.

    It holds no clock, no absolute path and nothing that a reader worked out, so the head is the
    same on every machine and after every rebuild.
    """

    round_id: str | None
    path: str
    revision: int
    arrival: Arrival
    reader: str
    digest: str
    """Of the whole file as it arrived, before masking."""
    size: int
    stored_digest: str
    """Of the bytes stored with this entry: masked, and only the new ones of a grown stream."""
    stored_size: int
    line_runs: list[list[int]] | None
    follows: str | None = None
    """The digest of the file that this one grew from."""
    masked: int = 0
    labels: dict[str, Any] = field(default_factory=dict)
    created_at: str | None = None
    lanes: list[str] | None = None
    """Only a loose source has these. They tell it from a namesake."""

    @property
    def name(self) -> str:
        """ROUND/PATH."""
        return "/".join(filter(None, [self.round_id, self.path]))

    @property
    def is_share(self) -> bool:
        """It is one round of a table that names several, and its bytes are the whole table."""
        return self.line_runs is None and bool(self.labels.get("share"))

    def as_json(self) -> str:
        return json.dumps(vars(self), sort_keys=True, separators=(",", ":"))

    def piece(self, content: bytes | memoryview) -> Piece:
        return Piece(self.reader, self.path, self.labels, content, self.line_runs)


Stored = tuple[Entry, bytes]


def next_head(previous: str, commit_no: int, records: Iterable[str]) -> str:
    """The head after a commit, from its entries as JSON."""
    return sha256("\n".join([previous, str(commit_no), *records]).encode())
