"""Make a ledger whole after a power cut, by setting aside what was torn. Nothing is deleted."""

from __future__ import annotations

from collections.abc import Iterator
from uuid import uuid4

from ledger.errors import DamagedError
from ledger.store import log, marker
from ledger.store.location import Location, log_name
from ledger.store.log import LogFile
from ledger.store.snapshot import Snapshot, absent, data_names, exists, refuse_newer

ASIDE = "_set_aside"


def repair(location: Location) -> list[str]:
    """What was done and what was lost, in sentences; none if nothing was torn."""
    if not exists(location):
        raise absent(location)
    with location.turn():
        files = [log.read(location, version) for version in log.versions(location)]
        for file in files:
            refuse_newer(location, file.ours)
        torn = files.pop() if files and files[-1].is_torn else None
        refuse_other_damage(location, files)

        aside = f"{ASIDE}/{uuid4().hex[:8]}"
        done = []
        for name in list(unusable(location, len(files), torn)):
            location.move(name, f"{aside}/{name}")
            done.append(f"Moved {name} to {aside}/.")
        done += losses(location, files, torn)
        if not files:
            location.remove(marker.NAME)
            return done
        reopened = Snapshot(location)
        if done:
            marker.write(location, reopened.last.version)
    return done


def refuse_other_damage(location: Location, files: list[LogFile]) -> None:
    """Dropping the last commit helps only if those before it are whole."""
    live: set[str] = set()
    for version, file in enumerate(files):
        if file.name != log_name(version) or file.is_torn or file.ours.get("version") != version:
            raise beyond_repair(location, f"{log_name(version)} is missing, incomplete or foreign")
        live = (live - file.paths("remove")) | file.paths("add")
    if missing := [name for name in live if not location.has(name)]:
        raise beyond_repair(location, f"{min(missing)} is missing")


def unusable(location: Location, kept: int, torn: LogFile | None) -> Iterator[str]:
    """The torn commit goes last, so that a repair that is killed can be run again."""
    checkpoints = log.checkpoints(location)
    if log.torn_checkpoint(location) or max(checkpoints, default=-1) >= kept:
        yield from filter(location.has, [log.LAST_CHECKPOINT, *checkpoints.values()])
    if not kept:
        yield from sorted(data_names(location))
    if torn:
        yield torn.name


def losses(location: Location, files: list[LogFile], torn: LogFile | None) -> Iterator[str]:
    if not files:
        yield "The ledger was torn as it was created. Run the same ingest again."
        return
    last = files[-1].ours
    state = f"The ledger is at commit {last['commit_no']}, head {last['head']}."
    acknowledged = marker.read(location)
    is_gone = acknowledged is not None and not acknowledged.is_in_log(location)
    if acknowledged and is_gone and acknowledged.head != last["head"]:
        yield (
            f"Lost: commit {acknowledged.commit_no}, which was acknowledged with the head "
            f"{acknowledged.head}. {state} Run the ingest or correction that made it again."
        )
    elif torn and not is_gone and torn.ours.get("action") != "compact":
        yield (
            f"Lost: whatever was being written after commit {last['commit_no']}, which was never "
            f"acknowledged. {state} Run the interrupted command again."
        )
    elif torn or is_gone:
        yield f"Lost: a compaction, and no event. {state}"


def beyond_repair(location: Location, cause: str) -> DamagedError:
    return DamagedError(
        f"The ledger at {location} has more than a torn last commit: {cause}. Nothing was changed. "
        "`roundledger verify` lists the damage; restore those files from a copy."
    )
