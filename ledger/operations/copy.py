"""Copy a ledger byte for byte: its data first, and then the log that makes the data count."""

from __future__ import annotations

from dataclasses import dataclass

from ledger.errors import DamagedError, LedgerError, UsageError
from ledger.operations.verify.history import History
from ledger.parallel import ahead
from ledger.progress import Progress
from ledger.store import log, marker
from ledger.store.addresses import locate
from ledger.store.chain import sha256
from ledger.store.location import Location, log_name, writing
from ledger.store.snapshot import Snapshot, data_names, refuse_housekeeping


@dataclass(frozen=True)
class Copied:
    commit: int
    head: str
    files: int
    """The data files that the destination lacked."""


def copy(source: Location, destination: str, progress: Progress) -> Copied:
    if not destination:
        raise UsageError("The destination cannot be empty.")
    target = locate(destination)
    if f"{target.uri}/".startswith(f"{source.uri}/"):
        raise UsageError(f"{target} is the ledger itself, or inside it. Copy it somewhere else.")
    history = sound_history(source)
    with writing(target), target.turn():
        marker.refuse_unfinished(target, but=marker.COPYING)
        first = first_lacking(history, target)
        wanted = lacking_files(history, target, first)
        target.replace(marker.COPYING, history.last.head.encode())
        for done, _ in enumerate(ahead(lambda name: send(name, history, target), wanted)):
            progress(done, len(wanted))
        send_log(history, target, first)
        marker.write(target, history.last.version)
        target.remove(marker.COPYING)
    return Copied(history.last.commit_no, history.last.head, len(wanted))


def sound_history(source: Location) -> History:
    """A copy gets a fresh marker, which must not vouch for a damaged log."""
    acknowledged = marker.read(source)
    Snapshot(source)
    history = History(source)
    faults = [*history.walk(), *history.against(acknowledged)]
    if faults:
        raise DamagedError(
            f"The ledger at {source} is not whole, so nothing was copied. "
            "`roundledger verify` says why."
        )
    return history


def first_lacking(history: History, target: Location) -> int:
    """The version to go on from. Each log file vouches for those before, so one check will do."""
    held = log.versions(target)
    if not held:
        if data_names(target) - history.live.keys() - history.merged.keys():
            raise another_ledger(target)
        return 0
    refuse_housekeeping(target, log.read(target, held[-1]))
    shared = min(held[-1], history.last.version)
    if held != list(range(len(held))) or log.read(target, shared).digest != history.digests[shared]:
        raise another_ledger(target)
    if held[-1] > shared:
        raise LedgerError(
            f"{target} is ahead of {history.location}, so nothing was copied. Copy the other way."
        )
    return shared + 1


def lacking_files(history: History, target: Location, first: int) -> list[str]:
    """Merged files go too while they last: a reader of the copy passes through their commits."""
    merged = {name for name, listed in history.merged.items() if listed.commit.version >= first}
    needed = history.live.keys() | (merged & data_names(history.location))
    return sorted(needed - data_names(target))


def send(name: str, history: History, target: Location) -> None:
    listed = history.live.get(name) or history.merged[name]
    try:
        content = history.location.read(name)
    except FileNotFoundError:
        content = b""
    if sha256(content) != listed.commit.files[name]:
        raise DamagedError(
            f"{name} in {history.location} is missing or changed, so no commit was copied. "
            "`roundledger verify` says more."
        )
    target.create(name, content)


def send_log(history: History, target: Location, first: int) -> None:
    source, last = history.location, history.last.version
    for name in map(log_name, range(first, last + 1)):
        content = source.read(name)
        if not target.create(name, content) and target.read(name) != content:
            target.remove(marker.COPYING)
            raise LedgerError(f"Another writer committed to {target}, so the copy stopped there.")
    if summed := [version for version in log.checkpoints(source) if version <= last]:
        checkpoint = log.checkpoint_name(summed[-1])
        target.create(checkpoint, source.read(checkpoint))


def another_ledger(target: Location) -> LedgerError:
    return LedgerError(
        f"{target} holds a different ledger, or a copy that has gone its own way. Nothing was "
        "copied. Choose another destination, or merge them with `export` and `ingest`."
    )
