"""The ways in which a loose file can be like a source that the ledger holds."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Set
from itertools import count
from pathlib import PurePosixPath

from ingest.formats import traits_of
from ingest.source import Source, Stated
from ledger.operations.ingest.arrivals import Arrived
from ledger.operations.ingest.holdings import Held
from ledger.store.chain import sha256


def names_for(source: Source) -> Iterator[str]:
    yield source.path
    name = PurePosixPath(source.path)
    stem, suffix = str(name.with_suffix("")), name.suffix
    yield from (f"{stem}~{number}{suffix}" for number in count(2))


def is_same_run(source: Source, held: Held, is_taken: bool) -> bool:
    """Equal bytes stand in two places if the operator gives them two lanes or tasks.

    Another arm relabels them, unless they are plainly another file, whose results are equal.
    """
    is_distinct, keys = source.labels.get("is_distinct"), {"lane_id", "task_id"}
    if is_distinct and is_taken:
        return False
    is_renamed = source.path != re.sub(r"~\d+(?=\.\w+$)", "", held.current.path)
    if is_distinct or (traits_of(source.reader).may_coincide and (is_renamed or is_taken)):
        keys.add("arm")
    keys &= {*source.given} & held.current.labels.keys() & source.labels.keys()
    return all(source.labels[key] == held.current.labels[key] for key in keys)


def may_be_a_state(source: Source, held: Held) -> bool:
    """Spares reading every transcript. A run stands in another lane only by the operator's word."""
    ours, theirs = source.labels, held.current.labels
    if ours.get("lane_id", theirs.get("lane_id")) == theirs.get("lane_id", ours.get("lane_id")):
        return True
    is_namesake = source.path.rpartition("/")[2] == held.current.path.rpartition("/")[2]
    return is_namesake and "arm" in theirs and not source.given


def shares_lanes(source: Source, held: Held) -> bool:
    """A namesake about other lanes is another file, as with one events.jsonl for each lane."""
    return not held.current.lanes or not set(held.current.lanes).isdisjoint(source.lanes)


def numbered(results: Collection[Stated], run_no: int) -> Iterable[Stated]:
    if run_no == 1:
        return results
    return (each._replace(lane_id=f"{each.lane_id}~{run_no}") for each in results)


def are_same_attempts(new: Set[tuple[str, ...]], old: Set[tuple[str, ...]]) -> bool:
    """The other file has at least half of the smaller one's results, by lane, task and scorer."""
    return 2 * len(new & old) >= min(len(new), len(old))


def shares_attempts(source: Source, results: Collection[Stated], held: Held) -> bool:
    """A table that gains or loses its column of lanes still holds the same attempts."""
    ours = list(numbered(source.results, held.current.labels.get("run_no", 1)))
    sides = [ours, list(results)]
    if "lane_id" not in source.given and any(
        all(each.lane_id == each.arm for each in side) for side in sides
    ):
        sides = [[each._replace(lane_id=each.arm or "") for each in side] for side in sides]
    new, old = ({each[1:] for each in side} for side in sides)
    return are_same_attempts(new, old)


def has_grown(file: Arrived, held: Held) -> bool:
    return sha256(memoryview(file.content)[: held.current.size]) == held.current.digest


def session_labels(source: Source, held: Iterable[Held]) -> dict[str, str]:
    """Those by which a session's logs follow the one that the operator gave a lane or a task."""
    if source.session_id is None:
        return {}
    if {"lane_id", "task_id"} & {*source.given}:
        return {"session_id": source.session_id}
    places = {
        tuple((key, labels[key]) for key in ("lane_id", "task_id") if key in labels)
        for each in held
        if (labels := each.current.labels).get("session_id") == source.session_id
    }
    return dict(places.pop()) if len(places) == 1 else {}
