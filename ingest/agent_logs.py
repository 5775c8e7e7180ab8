"""What the readers of agents' logs and trajectories have in common."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ingest.logged import Logged
from ingest.parsing import as_text
from ingest.source import Piece
from ingest.validation import Reading, readings_of

PATH_KEYS = ("file_path", "notebook_path", "path")
SHELL = re.compile(r"(\S*/)?(ba|z|da)?sh -l?c ")


@dataclass(frozen=True)
class Header:
    """What the first lines of a transcript say about it."""

    reader: str
    agent: str
    session_id: str | None
    """For a sub-agent, that of its parent."""
    model: str | None = None
    is_subagent: bool = False
    labels: Mapping[str, Any] = field(default_factory=dict)
    """What the reader needs to know to read any later line alone."""


@dataclass(slots=True)
class Line:
    """One line of a transcript. Its events share a lane, a task, a format, a time and a run."""

    piece: Piece
    log_format: str
    timestamp: Any = None
    run_key: str | None = None

    def shows(self, model: type[Logged], /, **values: Any) -> list[Reading]:
        values["lane_id"] = self.piece.labels["lane_id"]
        values["task_id"] = self.piece.labels.get("task_id")
        values["log_format"], values["run_key"] = self.log_format, self.run_key
        if self.timestamp:
            values["occurred_at"] = self.timestamp
        return readings_of(model, 1, "the line", values)


def own(spent: Mapping[str, Any]) -> dict[str, Any]:
    """These tokens, as the part of a running total that is new."""
    return {f"own_{name}": count for name, count in spent.items() if name.endswith("_tokens")}


def seconds_of(milliseconds: Any) -> float | None:
    is_time = isinstance(milliseconds, int | float) and 0 <= milliseconds < 1e15
    return milliseconds / 1000 if is_time else None


def first_text(values: Iterable[Any]) -> str | None:
    return next(filter(None, map(as_text, values)), None)


def command_in(arguments: dict[str, Any]) -> str | None:
    """The command as the agent wrote it, without the `bash -lc` that it was run through."""
    given = arguments.get("command") or arguments.get("cmd")
    command = shlex.join(map(str, given)) if isinstance(given, list) else as_text(given)
    if command is None or not SHELL.match(command):
        return command
    try:
        _, _, script = shlex.split(command)
    except ValueError:
        return command
    return script


def files_in(arguments: dict[str, Any]) -> list[str] | None:
    return [path for key in PATH_KEYS if (path := as_text(arguments.get(key)))] or None


def call_details(arguments: dict[str, Any]) -> dict[str, Any]:
    """Harbor's Terminus agent has no commands: it types `keystrokes` into a terminal."""
    command = command_in(arguments) or as_text(arguments.get("keystrokes"))
    return {"command": command, "files": files_in(arguments)}


def distinct_id(stated: Any, uses: Counter[str]) -> str:
    """Some providers number their calls afresh in every turn, so a repeat is another call."""
    uses[call_id := as_text(stated) or "call"] += 1
    return call_id if uses[call_id] == 1 else f"{call_id}#{uses[call_id]}"


def total(records: Sequence[dict[str, Any]], *keys: str) -> float | None:
    """The sum of the numbers under these keys. None, not zero, if there are none."""
    values = (record.get(key) for record in records for key in keys)
    numbers = [value for value in values if isinstance(value, int | float)]
    return sum(numbers) if numbers else None
