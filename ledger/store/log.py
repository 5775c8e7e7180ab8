"""The files of the Delta log, read as they are. deltalake passes over too much in silence."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from ledger.store.chain import sha256
from ledger.store.location import LOG, Location, log_name

METADATA_KEY = "roundledger"
LAST_CHECKPOINT = f"{LOG}/_last_checkpoint"

Action = dict[str, Any]


@dataclass(frozen=True)
class LogFile:
    name: str
    digest: str
    lines: list[dict[str, Action]]
    """Empty if any line is not an action."""

    def actions(self, kind: str) -> list[Action]:
        return [line[kind] for line in self.lines if kind in line]

    def paths(self, kind: str) -> set[str]:
        return {str(action.get("path")) for action in self.actions(kind)}

    @property
    def ours(self) -> dict[str, Any]:
        """Our metadata, which a commit by another program lacks."""
        found = next(iter(self.actions("commitInfo")), {}).get(METADATA_KEY)
        return found if isinstance(found, dict) else {}

    @property
    def operation(self) -> str:
        return str(next(iter(self.actions("commitInfo")), {}).get("operation", "unnamed"))

    @property
    def is_housekeeping(self) -> bool:
        """Another program's commit that claims to change no row, such as OPTIMIZE or VACUUM."""
        changes = (each.get("dataChange") for each in self.actions("add") + self.actions("remove"))
        is_foreign = bool(self.lines) and not self.ours and self.name != log_name(0)
        return is_foreign and not any(changes)

    @property
    def is_torn(self) -> bool:
        """Our metadata comes first and names each action, so a cut at a line's end shows too."""
        if self.name == log_name(0):
            return not (self.actions("protocol") and self.actions("metaData"))
        promised = sum(len(self.ours.get(key) or ()) for key in ("files", "removed"))
        return len(self.lines) <= promised


def read(location: Location, version: int) -> LogFile:
    content = location.read(log_name(version))
    try:
        lines = [json.loads(line) for line in content.splitlines()]
    except ValueError:
        lines = []
    is_readable = all(
        isinstance(line, dict) and all(isinstance(action, dict) for action in line.values())
        for line in lines
    )
    return LogFile(log_name(version), sha256(content), lines if is_readable else [])


def versions(location: Location, suffix: str = ".json") -> list[int]:
    pattern = re.compile(r"(\d{20})" + re.escape(suffix))
    return [int(found[1]) for name in location.names(LOG) if (found := pattern.fullmatch(name))]


def housekeeping(location: Location, held: Sequence[int]) -> list[LogFile]:
    """Those that end the log, newest first. We never commit on top of one."""
    return list(takewhile(lambda f: f.is_housekeeping, (read(location, v) for v in reversed(held))))


def checkpoints(location: Location) -> dict[int, str]:
    """deltalake sums up the log in a checkpoint now and then, and opens the table from the last."""
    return {v: checkpoint_name(v) for v in versions(location, ".checkpoint.parquet")}


def strangers(location: Location) -> list[str]:
    """Other kinds of summary that a Delta reader would trust, and that we never write."""
    pattern = re.compile(r"\d{20}(?!\.checkpoint\.parquet$)\..+\.(json|parquet)")
    return [f"{LOG}/{name}" for name in location.names(LOG) if pattern.fullmatch(name)]


def checkpoint_name(version: int) -> str:
    return f"{LOG}/{version:020}.checkpoint.parquet"


def torn_checkpoint(location: Location) -> str | None:
    """The last checkpoint, or the pointer to it, if it is incomplete."""
    has_pointer = location.has(LAST_CHECKPOINT)
    found = checkpoints(location)
    if found and not location.read(name := found[max(found)]).endswith(b"PAR1"):
        return name
    if has_pointer and not location.read(LAST_CHECKPOINT).rstrip().endswith(b"}"):
        return LAST_CHECKPOINT
    return None
