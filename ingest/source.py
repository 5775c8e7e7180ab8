"""What passes between the readers and the ledger."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


class UnusableError(Exception):
    """Input that cannot be read. The message gives the cause; whoever catches it adds the place."""


@dataclass(frozen=True)
class Given:
    """What the operator says about files that do not say it themselves."""

    round_id: str | None = None
    arm: str | None = None
    lane_id: str | None = None
    task_id: str | None = None
    design: str | None = None
    """`lanes` or `independent`, for results from other harnesses."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column of a table that holds each of our fields."""

    def labels(self) -> dict[str, str]:
        named = {"arm": self.arm, "lane_id": self.lane_id, "task_id": self.task_id}
        return {key: value for key, value in named.items() if value}


@dataclass(frozen=True)
class Source:
    """A file that was found, and its place in a round. `load` gives its bytes."""

    round_id: str | None
    path: str
    reader: str
    origin: str
    """Where it was found. Only messages use this; it is never stored."""
    load: Callable[[], bytes]
    is_stream: bool = False
    """A stream is stored line by line and can grow. Anything else is one document."""
    labels: Mapping[str, Any] = field(default_factory=dict)
    """What the reader needs besides the bytes. Stored, so that they can be read again."""
    created_at: str | None = None
    """The creation time of the round, if this file or its round folder states it."""
    is_loose: bool = False
    """It came without a round folder, so its name says little about which source it is."""
    lanes: Sequence[str] = ()
    """The lanes that a loose source speaks of."""
    line_numbers: Sequence[int] | None = None
    """Where its lines stand in the file, if it is one round's share of a longer file."""
    event_ids: Sequence[str | None] | None = None
    """Each line's id, in formats where an id that is already held means a repeat."""
    mask: Callable[[bytes], tuple[bytes, int]] | None = None
    """How to mask it, if its text is packed where the usual masking would not see it."""
    exported_as: Mapping[str, Any] | None = None
    """The record that another ledger kept of it."""


@dataclass(frozen=True)
class Piece:
    """Bytes that the ledger takes in: a document, or some lines of a stream."""

    reader: str
    path: str
    labels: Mapping[str, Any]
    content: bytes
    line_runs: Sequence[Sequence[int]] | None
    """The first and last number of each run of lines; None for a document."""


@dataclass(frozen=True)
class Refusal:
    """A file that was not stored, and why."""

    origin: str
    cause: str

    def __str__(self) -> str:
        return f"{self.origin}: {self.cause}"


@dataclass(frozen=True)
class Skipped(Refusal):
    """A file in a folder that is in no format of ours. Worth a mention, but no failure."""
