"""Read Codex's `exec --json`, and the rollouts that it keeps for each thread."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ingest.agent_logs import Header, Line
from ingest.formats.codex import exec_json, rollouts, tools
from ingest.parsing import object_or_empty
from ingest.source import Piece
from ingest.validation import Reading


def header(leading: Iterable[dict[str, Any]]) -> Header | None:
    lines = list(leading)
    return rollouts.header(lines) or exec_json.header(lines)


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    if not (said := object_or_empty(content)):
        return tools.failures(content.decode(errors="replace"), Line(piece, exec_json.LOG))
    if wrapped := rollouts.wrapped(said):
        return rollouts.read(wrapped, content, piece)
    return exec_json.read(said, Line(piece, exec_json.LOG))
