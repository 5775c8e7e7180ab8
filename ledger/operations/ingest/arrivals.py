"""Decide what a file's arrival means, given what the ledger holds."""

from __future__ import annotations

from dataclasses import dataclass
from io import BytesIO
from itertools import count
from pathlib import PurePosixPath
from typing import Literal

from ingest.formats import traits_of
from ingest.source import Source
from ledger.operations.ingest.holdings import Held, Holdings
from ledger.store.chain import Arrival, sha256


@dataclass(frozen=True)
class Arrived:
    source: Source
    content: bytes
    digest: str


@dataclass(frozen=True)
class Decision:
    status: Arrival | Literal["unchanged", "stale"]
    path: str
    held: Held | None = None


def decide(file: Arrived, holdings: Holdings, revise: bool) -> Decision:
    path = place_of(file, holdings)
    held = holdings.sources[file.source.round_id].get(path)
    if held is None:
        return Decision("new", path)
    if held.current.digest == file.digest:
        # Flags that were forgotten the first time make the same bytes say something else.
        says_more = not file.source.labels.items() <= held.current.labels.items()
        return Decision("reverted" if says_more else "unchanged", path, held)
    if held.current.stored_digest == file.digest and not held.current.follows:
        return Decision("unchanged", path, held)  # The masked copy that `export` writes.
    if not revise and (held.knows(file.digest) or is_prefix(file, held, holdings)):
        return Decision("stale", path, held)
    if extends(file, held):
        # A transcript is kept as a plain document until enough of it is there to recognise.
        is_read_afresh = held.current.reader != file.source.reader or was_cut_in_a_line(file, held)
        return Decision("completed" if is_read_afresh else "grown", path, held)
    return Decision("reverted" if held.knows(file.digest) else "revised", path, held)


def extends(file: Arrived, held: Held) -> bool:
    size = held.current.size
    if not file.source.is_stream or len(file.content) <= size:
        return False
    return sha256(memoryview(file.content)[:size]) == held.current.digest


def was_cut_in_a_line(file: Arrived, held: Held) -> bool:
    """The half line that is stored cannot be changed, so the whole stream is stored afresh."""
    size = held.current.size
    around = file.content[size - 1 : size + 2]
    return size > 0 and not (around.startswith(b"\n") or around[1:].startswith((b"\n", b"\r\n")))


def is_prefix(file: Arrived, held: Held, holdings: Holdings) -> bool:
    if traits_of(file.source.reader).may_shrink:
        return False
    if all(entry.size <= len(file.content) for entry in held.entries):
        return False
    from ingest.masking import mask

    storable = without_repeats(file, held, holdings) or file.content
    masked, count = mask(storable)
    # An earlier release masked fewer kinds of credential in what it stored.
    return any(
        content.startswith((storable, masked)) or (count and mask(content)[0].startswith(masked))
        for content in holdings.contents(held)
    )


def without_repeats(file: Arrived, held: Held, holdings: Holdings) -> bytes:
    """The file less the lines that its held namesake was stored without, for their ids."""
    if not any(ids := file.source.event_ids or ()):
        return file.content
    owners = holdings.owners_of_ids(file.source.round_id)
    taken = {event_id for event_id, path in owners.items() if path != held.current.path}
    kept = []
    for event_id, line in zip(ids, BytesIO(file.content), strict=True):
        if event_id not in taken:
            kept.append(line)
        if event_id:
            taken.add(event_id)
    return b"".join(kept)


def place_of(file: Arrived, holdings: Holdings) -> str:
    """Which source a file is. One from outside a round folder may have any name."""
    source = file.source
    if not source.is_loose:
        return source.path
    in_round = holdings.sources[source.round_id]
    for path, held in in_round.items():
        if held.current.lanes is None or not is_same_run(file, held):
            continue
        if held.knows(file.digest) or extends(file, held) or is_prefix(file, held, holdings):
            return path
    name = PurePosixPath(source.path)
    for number in count(1):
        path = str(name.with_stem(f"{name.stem}~{number}")) if number > 1 else source.path
        if path not in in_round or shares_lanes(source, in_round[path]):
            break
    return path


def is_same_run(file: Arrived, held: Held) -> bool:
    """Equal bytes are two runs if the operator says that they belong to two lanes or tasks."""
    given, stored = file.source.labels, held.current.labels
    keys = given.keys() & stored.keys() & {"lane_id", "task_id"}
    if traits_of(file.source.reader).may_coincide and file.source.path != held.current.path:
        keys |= given.keys() & stored.keys() & {"arm"}
    return all(given[key] == stored[key] for key in keys)


def shares_lanes(source: Source, held: Held) -> bool:
    """A namesake about other lanes is another file, as with one events.jsonl for each lane."""
    lanes = held.current.lanes
    return lanes is not None and (not lanes or not set(lanes).isdisjoint(source.lanes))
