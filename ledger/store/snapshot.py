"""The table as of one Delta version: reading its state, and committing the next."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any

from deltalake import CommitProperties, DeltaTable
from deltalake.exceptions import CommitFailedError, DeltaError
from deltalake.transaction import AddAction, RemoveAction

from ledger.errors import DamagedError, LedgerError, NotFoundError
from ledger.store import log, marker
from ledger.store.chain import GENESIS
from ledger.store.location import Location, log_name
from ledger.store.log import METADATA_KEY, LogFile
from ledger.version import VERSION

FIRST_FORMAT, SHARED_BYTES_FORMAT = 1, 2
"""A ledger stays in the first, which every release opens, until a commit needs a later one."""
FORMAT = SHARED_BYTES_FORMAT
SHELVES = ("facts", "lines")
"""The partitions. Lines are many and facts are few, so most views never open a file of lines."""


class RaceLostError(LedgerError):
    """Another writer committed first."""


@dataclass(frozen=True)
class Commit:
    """What we record in each Delta commit. A compaction repeats the commit number and head."""

    format: int = FIRST_FORMAT
    version: int = 0
    action: str = "create"
    commit_no: int = 0
    head: str = GENESIS
    last_seq: int = 0
    appended: int = 0
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each Parquet file that it adds."""
    removed: list[str] = field(default_factory=list)
    """The files that a compaction merged."""
    previous: str = ""
    """The SHA-256 of the log file before."""
    readers: int = 0
    release: str = VERSION
    committed_at: str = ""


@dataclass(frozen=True)
class DataFile:
    name: str
    shelf: str
    size: int
    rows: int
    rounds: tuple[str | None, str | None]
    """The first and last round id in it."""
    has_ledger_wide_rows: bool

    def may_hold(self, round_id: str) -> bool:
        first, last = self.rounds
        return self.has_ledger_wide_rows or not (first and last) or first <= round_id <= last


@dataclass(frozen=True)
class NewFile:
    name: str
    shelf: str
    size: int
    digest: str
    stats: dict[str, Any]


class Snapshot:
    def __init__(
        self, location: Location, *, or_unfinished: bool = False, or_rearranged: bool = False
    ) -> None:
        """With `or_rearranged`, the rows may be in another program's files, unchecked."""
        if not or_unfinished:
            marker.refuse_unfinished(location)
        if not (versions := log.versions(location)):
            raise absent(location)
        self.location = location
        version = versions[-1]
        self.log_file = log.read(location, version)
        refuse_newer(location, self.log_file.ours)
        if torn := self.log_file.name if self.log_file.is_torn else log.torn_checkpoint(location):
            raise DamagedError(
                f"The ledger at {location} is damaged: {torn} is incomplete, as after a power cut. "
                "Run `roundledger repair`, and then the interrupted command again."
            )
        if or_rearranged and (theirs := log.housekeeping(location, versions[1:])):
            own = versions[-1 - len(theirs)]
            self.last = self._commit_of(log.read(location, own).ours, own)
        else:
            refuse_housekeeping(location, self.log_file)
            self.last = self._commit_of(self.log_file.ours, version)
        try:
            with location.explained():
                self.table = DeltaTable(location.uri, version, location.delta_options())
        except LedgerError:
            raise
        except (DeltaError, OSError) as error:
            raise self._damaged(f"its log cannot be read ({error})") from error

    @cached_property
    def files(self) -> list[DataFile]:
        actions = self.table.get_add_actions(flatten=True)
        names = ("path", "partition.shelf", "size_bytes", "num_records")
        stats = ("min.round_id", "max.round_id", "null_count.round_id")
        columns = [actions[name].to_pylist() for name in names + stats] if len(actions) else []
        return [
            DataFile(name, shelf, size, rows, (first, last), nulls != 0)
            for name, shelf, size, rows, first, last, nulls in sorted(zip(*columns, strict=True))
        ]

    def history(self) -> Iterator[Commit]:
        """Newest first."""
        for version in range(self.last.version, -1, -1):
            try:
                yield self._commit_of(log.read(self.location, version).ours, version)
            except FileNotFoundError as error:
                raise self._damaged(f"{log_name(version)} is missing") from error

    def at(self, as_of: int | str | None) -> Commit:
        """The commit with this number, or with a head that starts so."""
        if as_of is None:
            return self.last
        wanted = str(as_of).lower()
        for commit in self.history():
            if str(commit.commit_no) == wanted or (
                len(wanted) >= 8 and commit.head.startswith(wanted)
            ):
                return commit
        raise NotFoundError(
            f"{self.location} has no commit {as_of}; its last is {self.last.commit_no}. "
            "`roundledger log` lists them."
        )

    def commit(
        self, commit: Commit, added: Sequence[NewFile], removed: Sequence[DataFile] = ()
    ) -> Commit:
        """Commit on top of this very snapshot, or not at all. It is on disk when this returns."""
        commit = replace(
            stamped(commit, self.last.version + 1, added),
            removed=[file.name for file in removed],
            previous=self.log_file.digest,
        )
        # Its writer may have been killed before flushing it, and only the last commit may tear.
        self.location.sync(self.log_file.name)
        now = int(time.time() * 1000)
        is_new_data = not removed
        actions: list[AddAction | RemoveAction] = [
            AddAction(f.name, f.size, {"shelf": f.shelf}, now, is_new_data, json.dumps(f.stats))
            for f in added
        ]
        actions += [RemoveAction(f.name, False, now, f.size, {"shelf": f.shelf}) for f in removed]
        put = partial(
            self.table.create_write_transaction,
            *(actions, "append", self.table.schema(), ["shelf"]),
            commit_properties=once(commit),
        )
        try:
            with self.location.explained():
                self.location.insist(put, log_name(commit.version))
        except CommitFailedError as error:
            if not self.location.has(log_name(commit.version)):
                raise
            # A request that is sent again, because its answer was lost, loses the race to itself.
            if log.read(self.location, commit.version).ours != vars(commit):
                raise RaceLostError(str(error)) from error
        written = [log_name(commit.version)]
        if self.location.has(checkpoint := log.checkpoint_name(commit.version)):
            written += [checkpoint, *filter(self.location.has, [log.LAST_CHECKPOINT])]
        for name in written:
            self.location.sync(name)
        marker.advance(self.location, commit.version)
        return commit

    def _commit_of(self, ours: dict[str, Any], version: int) -> Commit:
        refuse_newer(self.location, ours)
        if ours.get("version") != version:
            raise self._damaged(f"{log_name(version)} is empty, or was not written by Roundledger")
        return Commit(**{k: v for k, v in ours.items() if k in Commit.__dataclass_fields__})

    def _damaged(self, cause: str) -> DamagedError:
        return DamagedError(
            f"The ledger at {self.location} is damaged: {cause}. `roundledger verify` says more."
        )


def absent(location: Location) -> NotFoundError:
    return NotFoundError(
        f"There is no ledger at {location}. `roundledger ingest` creates one; "
        "--ledger or ROUNDLEDGER_PATH names another."
    )


def refuse_newer(location: Location, ours: dict[str, Any]) -> None:
    if isinstance(stated := ours.get("format"), int) and stated > FORMAT:
        raise LedgerError(
            f"{location} is stored in format {stated}, and Roundledger {VERSION} "
            f"reads up to format {FORMAT}. Upgrade to open it; nothing was changed."
        )


def refuse_housekeeping(location: Location, last: LogFile) -> None:
    if last.is_housekeeping:
        raise DamagedError(
            f"Another program ran {last.operation} on the ledger at {location}. "
            "Run `roundledger repair`, and then this command again."
        )


def exists(location: Location) -> bool:
    return bool(log.versions(location))


def data_names(location: Location) -> set[str]:
    """The data files that are there, whether committed or not."""
    folders = (f"shelf={shelf}" for shelf in SHELVES)
    return {f"{folder}/{name}" for folder in folders for name in location.names(folder)}


def stamped(commit: Commit, version: int, added: Sequence[NewFile]) -> Commit:
    return replace(
        commit,
        version=version,
        files={file.name: file.digest for file in added},
        release=VERSION,
        committed_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def once(commit: Commit) -> CommitProperties:
    """No retries: they would commit events that were checked against an older snapshot."""
    return CommitProperties(custom_metadata={METADATA_KEY: vars(commit)}, max_commit_retries=0)
