"""Decide what a file's arrival means, given what the ledger holds at its place."""

from __future__ import annotations

from dataclasses import dataclass
from io import BytesIO
from typing import Literal

from ingest.formats import traits_of
from ingest.source import Source
from ledger.operations.ingest.holdings import Held, Holdings
from ledger.store.chain import Arrival, sha256

Status = Arrival | Literal["unchanged", "stale"]


@dataclass(frozen=True)
class Arrived:
    source: Source
    content: bytes
    digest: str


@dataclass(frozen=True)
class Decision:
    status: Status
    path: str
    held: Held | None = None


def decide(file: Arrived, path: str, holdings: Holdings, revise: bool) -> Decision:
    held = holdings.sources[file.source.round_id].get(path)
    if held is None:
        return Decision("new", path)
    return Decision(status_of(file, held, holdings, revise), path, held)


def status_of(file: Arrived, held: Held, holdings: Holdings, revise: bool) -> Status:
    # Flags that were forgotten the first time make the same bytes say something else.
    says_more = not file.source.labels.items() <= held.current.labels.items()
    # `export` writes the masked copy.
    is_masked_copy = held.current.stored_digest == file.digest and not held.current.follows
    is_held = held.current.digest == file.digest or is_masked_copy
    if is_held and not (says_more or revise):
        return "unchanged"
    last, best = holdings.editions(held) if file.source.run else ("", "")
    if file.source.edition < best:
        return "reverted" if revise else "stale"
    if is_held:
        return "reverted" if says_more else "unchanged"
    is_later = "" < last < file.source.edition
    if not (revise or is_later) and (held.knows(file.digest) or is_prefix(file, held, holdings)):
        return "stale"
    if extends(file, held):
        # A transcript is kept as a plain document until enough of it is there to recognise.
        is_read_afresh = held.current.reader != file.source.reader or says_more
        return "completed" if is_read_afresh or was_cut_in_a_line(file, held) else "grown"
    return "reverted" if held.knows(file.digest) else "revised"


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

    storable = without_repeats(file, held.current.path, holdings) or file.content
    masked, count = mask(storable)
    # An earlier release masked fewer kinds of credential in what it stored.
    return any(
        content.startswith((storable, masked)) or (count and mask(content)[0].startswith(masked))
        for content in holdings.contents(held)
    )


def without_repeats(file: Arrived, path: str | None, holdings: Holdings) -> bytes:
    """The file less the lines that the source at this path was stored without, for their ids."""
    if not any(ids := file.source.event_ids or ()):
        return file.content
    owners = holdings.owners_of_ids(file.source.round_id)
    taken = {event_id for event_id in ids if event_id and owners.get(event_id, path) != path}
    kept = []
    for event_id, line in zip(ids, BytesIO(file.content), strict=True):
        if event_id not in taken:
            kept.append(line)
        if event_id:
            taken.add(event_id)
    return b"".join(kept)
