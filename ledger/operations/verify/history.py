"""Walk the Delta log from its start, and work out which files the ledger consists of."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import TypeAdapter, ValidationError

from ledger.operations.verify.findings import Fault
from ledger.store import log
from ledger.store.location import Location, log_name
from ledger.store.log import Action, LogFile
from ledger.store.marker import Marker
from ledger.store.snapshot import Commit

COMMIT = TypeAdapter(Commit)


@dataclass(frozen=True)
class Listed:
    """A data file, as the log describes it."""

    commit: Commit
    add: Action


class History:
    def __init__(self, location: Location) -> None:
        self.location = location
        self.commits: list[Commit] = []
        self.live: dict[str, Listed] = {}
        self.merged: dict[str, Listed] = {}
        """Files that a compaction replaced. They may have been deleted since."""
        self.digests: dict[int, str] = {}
        self.is_whole = True

    @property
    def last(self) -> Commit:
        return self.commits[-1] if self.commits else Commit()

    @property
    def appends(self) -> list[Commit]:
        return [commit for commit in self.commits if commit.action == "append"]

    def walk(self) -> Iterator[Fault]:
        checkpoints = log.checkpoints(self.location)
        versions = log.versions(self.location)
        for before, version in zip([-1, *versions], versions, strict=False):
            if version != before + 1:
                more = version - before - 2
                cause = f"is missing, and so are the next {more}" if more else "is missing"
                yield self._unusable(before + 1, cause)
            yield from self._step(version, version == versions[-1])
            if version in checkpoints and self.is_whole:
                yield from self._checkpoint_faults(checkpoints[version])
        for version, name in checkpoints.items():
            if version > max(versions, default=-1):
                yield Fault(None, name, "sums up a commit that the log no longer has")
        for name in log.strangers(self.location):
            yield Fault(None, name, "was not written by Roundledger")

    def against(self, marker: Marker | None) -> Iterator[Fault]:
        if marker is None:
            return
        name = log_name(marker.version)
        if not any((c.version, c.head) == (marker.version, marker.head) for c in self.commits):
            cause = f"was acknowledged with the head {marker.head}, which the log no longer has"
            yield Fault(marker.commit_no, name, cause)
        elif self.digests[marker.version] != marker.digest:
            yield Fault(marker.commit_no, name, "was changed after it was acknowledged")

    def _step(self, version: int, is_last: bool) -> Iterator[Fault]:
        file = log.read(self.location, version)
        if file.is_torn:
            remedy = "run `roundledger repair`" if is_last else "restore it from a copy"
            yield self._unusable(version, f"is incomplete; {remedy}")
            return
        try:
            commit = COMMIT.validate_python(file.ours)
        except ValidationError:
            commit = None
        if commit is None or file.ours.get("version") != version:
            cause = f"was not written by Roundledger ({file.operation})"
            remedy = "; run `roundledger repair`" if file.is_housekeeping else ""
            yield self._unusable(version, cause + remedy)
            return
        if self.digests.get(version - 1, commit.previous) != commit.previous:
            cause = "was changed after the next commit was written"
            yield Fault(self.last.commit_no, log_name(version - 1), cause)
        if misfit := self._misfit(commit, file):
            self.is_whole = False
            yield Fault(commit.commit_no, file.name, misfit)
        self.commits.append(commit)
        self.digests[version] = file.digest
        self.merged |= {n: self.live.pop(n) for n in file.paths("remove") & self.live.keys()}
        adds = [add for add in file.actions("add") if str(add.get("path")) in commit.files]
        self.live |= {add["path"]: Listed(commit, add) for add in adds}

    def _misfit(self, commit: Commit, file: LogFile) -> str | None:
        """Why a commit is none that we could have made on top of the one before."""
        removed = file.paths("remove")
        if odd := file.paths("add") ^ commit.files.keys() or removed ^ set(commit.removed):
            return f"its actions and its metadata disagree about {min(odd)}"
        if commit.version == 0:
            is_empty = commit.action == "create" and not commit.files and len(file.lines) == 3
            return None if is_empty and state(commit) == state(Commit()) else "is no empty start"
        if len(file.lines) != 1 + len(commit.files) + len(removed):
            return "does more to the table than add and merge files"
        if any(add.get("deletionVector") for add in file.actions("add")):
            return "marks rows as deleted"
        if removed and commit.action != "compact":
            return f"removes {min(removed)}, and is no compaction"
        if not self.is_whole:
            return None
        if commit.action == "compact":
            is_faithful = state(commit) == state(self.last) and removed <= self.live.keys()
            return None if is_faithful else "is a compaction that changes the ledger's state"
        follows = commit.commit_no == self.last.commit_no + 1 and commit.action == "append"
        grows = commit.last_seq > self.last.last_seq
        return None if follows and grows else f"does not follow from commit {self.last.commit_no}"

    def _checkpoint_faults(self, name: str) -> Iterator[Fault]:
        try:
            rows = pq.read_table(pa.BufferReader(self.location.read(name))).to_pylist()
            found = LogFile(name, "", [{k: v for k, v in row.items() if v} for row in rows])
        except (pa.ArrowException, OSError, ValueError):
            yield Fault(self.last.commit_no, name, "cannot be read; run `roundledger repair`")
            return
        first = log.read(self.location, 0)
        expected = essentials([file.add for file in self.live.values()], first.actions("metaData"))
        if essentials(found.actions("add"), found.actions("metaData")) != expected:
            yield Fault(self.last.commit_no, name, "disagrees with the log that it sums up")

    def _unusable(self, version: int, cause: str) -> Fault:
        commit_no = self.last.commit_no + 1 if version else 0
        is_known = self.last.version == max(version - 1, 0)
        self.is_whole = False
        return Fault(commit_no if is_known else None, log_name(version), cause)


def state(commit: Commit) -> tuple[int, str, int]:
    return commit.commit_no, commit.head, commit.last_seq


def essentials(adds: list[Action], tables: list[Action]) -> list[Any]:
    """What readers take from the log, in a form that is the same for JSON and for a checkpoint."""
    files = [
        [dict(add.get("partitionValues") or ())]
        + [add.get(key) for key in ("path", "size", "stats", "deletionVector")]
        for add in adds
    ]
    return [sorted(map(repr, files)), [table.get("schemaString") for table in tables]]
