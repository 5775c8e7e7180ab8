"""Replay a ledger's stored bytes through today's readers, commit by commit, into a new ledger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import groupby

from ledger.engine.duck import DuckSession
from ledger.errors import DamagedError, LedgerError, NotFoundError
from ledger.store import append, replay
from ledger.store.chain import GENESIS, next_head
from ledger.store.intake import Progress
from ledger.store.location import Location, writing
from ledger.store.replay import Shelved
from ledger.store.snapshot import Snapshot, exists

UNFINISHED = "_rebuilding"
"""Holds the head that a rebuild is heading for, until it gets there."""


@dataclass(frozen=True)
class Rebuilt:
    commit: int
    head: str
    left_out: list[str]
    """Each source that was dropped, as ROUND/PATH."""


def rebuild(
    snapshot: Snapshot, target: Location, without: Sequence[str], progress: Progress | None = None
) -> Rebuilt:
    session = DuckSession(snapshot)
    held = replay.entries(session)
    if head_of(by_commit(held)) != snapshot.last.head:
        raise DamagedError(
            f"The sources in {snapshot.location} do not give its head, so nothing was rebuilt. "
            "`roundledger verify` names the damage."
        )
    left_out = matching({name_of(item) for item in held}, without)
    commits = by_commit([item for item in held if name_of(item) not in left_out])
    head = head_of(commits)
    with writing(target), target.turn():
        built = claim(target, head)
        for position in range(built.last.commit_no, len(commits)):
            if progress:
                progress(position, len(commits))
            append.commit(built, replay.contents(session, commits[position]))
            built = Snapshot(target)
        target.remove(UNFINISHED)
    return Rebuilt(built.last.commit_no, built.last.head, sorted(left_out))


def claim(target: Location, head: str) -> Snapshot:
    """Start a new ledger, or take up the one that this very rebuild left unfinished."""
    if not exists(target):
        target.replace(UNFINISHED, head.encode())
        return append.start(target)
    if target.has(UNFINISHED) and target.read(UNFINISHED) == head.encode():
        return Snapshot(target)
    raise LedgerError(f"There is a ledger at {target} already. Give --out a new folder.")


def matching(names: set[str], patterns: Sequence[str]) -> set[str]:
    matched = set()
    for pattern in patterns:
        if not (found := {name for name in names if name == pattern or fnmatchcase(name, pattern)}):
            raise NotFoundError(
                f"--without {pattern} matches no source, so nothing was rebuilt. It takes "
                "ROUND/PATH, in which * stands for anything; the view `sources` lists them."
            )
        matched |= found
    return matched


def name_of(item: Shelved) -> str:
    return "/".join(filter(None, [item.entry.round_id, item.entry.path]))


def by_commit(items: Sequence[Shelved]) -> list[list[Shelved]]:
    return [list(group) for _, group in groupby(items, lambda item: item.commit_no)]


def head_of(commits: Sequence[Sequence[Shelved]]) -> str:
    head = GENESIS
    for commit_no, items in enumerate(commits, start=1):
        head = next_head(head, commit_no, (item.entry.as_json() for item in items))
    return head
