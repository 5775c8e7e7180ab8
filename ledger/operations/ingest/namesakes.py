"""Tell which held source a file is, if it came without a round folder and so may have any name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from ingest.formats import traits_of
from ingest.source import Source, Stated
from ledger.operations.ingest.arrivals import Arrived, extends, is_prefix
from ledger.operations.ingest.holdings import Held, Holdings, Place


@dataclass
class Namesakes:
    """The loose files of one ingest."""

    holdings: Holdings
    revise: bool
    claims: dict[Place, str] = field(default_factory=dict)
    """The file of this ingest that has each round and path. No other may revise it."""
    notes: list[str] = field(default_factory=list)

    def claim_if_held(self, file: Arrived) -> None:
        """To be called on every file before any is placed, so that their order does not matter."""
        if path := self._same_content(file):
            self.claims.setdefault((file.source.round_id, path), file.source.origin)

    def place(self, file: Arrived) -> tuple[str, dict[str, Any]]:
        """Its path, and its labels there."""
        source, labels = file.source, dict(file.source.labels)
        held = self.holdings.sources[source.round_id]
        path = self._same_content(file) or self._corrected(source)
        if path is None:
            path = next(each for each in names_for(source) if each not in held)
            labels |= self._further_run(source)
            self._ask_about_look_alike(source)
        elif "lane_id" not in source.given and "lane_id" in held[path].current.labels:
            labels["lane_id"] = held[path].current.labels["lane_id"]
        first = self.claims.setdefault((source.round_id, path), source.origin)
        if (
            first != source.origin
            and path in held
            and held[path].pending
            and traits_of(source.reader).may_coincide
        ):
            self.notes.append(
                f"{source.origin}: is a copy of {first}, and counts once. If they are two runs, "
                "ingest both with --distinct."
            )
        return path, labels

    def withdrawn_by(self, source: Source) -> str | None:
        """The look-alike that `--revise` says it corrects, though they share no attempt."""
        return self._look_alike(source) if self.revise else None

    def _same_content(self, file: Arrived) -> str | None:
        """A source of which it is a copy, an earlier state or a continuation."""
        source, in_round = file.source, self.holdings.sources[file.source.round_id]

        def fits(path: str) -> bool:
            return is_same_run(source, in_round[path], self._is_taken(source, path))

        def misfit(path: str) -> tuple[bool, bool]:
            arms = (None, in_round[path].current.labels.get("arm"))
            return source.labels.get("arm") not in arms, self._is_taken(source, path)

        loose = {path: held for path, held in in_round.items() if held.current.lanes is not None}
        copies = [path for path, held in loose.items() if held.current.digest == file.digest]
        if path := min(filter(fits, copies), key=misfit, default=None):
            return path
        for path, held in loose.items():
            if may_be_a_state(source, held) and fits(path):
                if extends(file, held):
                    return path
                if not source.labels.get("is_distinct") and (
                    held.knows(file.digest) or is_prefix(file, held, self.holdings)
                ):
                    return path
        return None

    def _corrected(self, source: Source) -> str | None:
        """A namesake that holds the same attempts. Failing any results, the same lanes."""
        best, most = None, 0.0
        for path, held in () if source.labels.get("is_distinct") else self._namesakes(source):
            results = self.holdings.results(held) if source.results else ()
            share = shared(source, results, held) if results else float(shares_lanes(source, held))
            if share >= 0.5 and share > most:
                best, most = path, share
        return best

    def _further_run(self, source: Source) -> dict[str, int]:
        """Number its lanes apart from those of any table that it must not replace."""
        if not traits_of(source.reader).may_coincide:
            return {}
        taken = {
            result[1:]
            for path, held in self.holdings.sources[source.round_id].items()
            if source.labels.get("is_distinct") or self._is_taken(source, path)
            for result in self.holdings.results(held)
        }
        run_no = next(
            number
            for number in count(1)
            if taken.isdisjoint(result[1:] for result in numbered(source.results, number))
        )
        if run_no > 1 and not source.labels.get("is_distinct"):
            self.notes.append(
                f"{source.origin}: has the lanes and tasks of another file of this ingest, so it "
                f"counts as a further run, in lanes that end in ~{run_no}."
            )
        return {"run_no": run_no} if run_no > 1 else {}

    def _look_alike(self, source: Source) -> str | None:
        """A table of this name and size, whose arms or tasks are spelt another way."""
        if not traits_of(source.reader).may_shrink or source.labels.get("is_distinct"):
            return None
        if {"arm", "lane_id", "task_id"} & {*source.given}:
            return None
        alike = [
            path
            for path, held in self._namesakes(source)
            if len(self.holdings.results(held)) == len(source.results)
        ]
        return alike[-1] if alike else None

    def _ask_about_look_alike(self, source: Source) -> None:
        if not self.revise and (path := self._look_alike(source)):
            self.notes.append(
                f"{source.origin}: has other attempts than the {path} that the ledger holds, so "
                "both count. If it corrects that file, ingest it again with --revise."
            )

    def _namesakes(self, source: Source) -> Iterator[tuple[str, Held]]:
        held = self.holdings.sources[source.round_id]
        for path in names_for(source):
            if path not in held:
                return
            if held[path].current.lanes is not None and (source.round_id, path) not in self.claims:
                yield path, held[path]

    def _is_taken(self, source: Source, path: str) -> bool:
        return self.claims.get((source.round_id, path), source.origin) != source.origin


def names_for(source: Source) -> Iterator[str]:
    yield source.path
    name = PurePosixPath(source.path)
    yield from (str(name.with_stem(f"{name.stem}~{number}")) for number in count(2))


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


def numbered(results: Collection[Stated], run_no: int) -> Collection[Stated]:
    if run_no == 1:
        return results
    return [each._replace(lane_id=f"{each.lane_id}~{run_no}") for each in results]


def shared(source: Source, results: Collection[Stated], held: Held) -> float:
    """The part of the smaller file's results that the other has too.

    A table that gains or loses its column of lanes still holds the same attempts.
    """
    ours = list(numbered(source.results, held.current.labels.get("run_no", 1)))
    sides = [ours, list(results)]
    if "lane_id" not in source.given and any(
        all(each.lane_id == each.arm for each in side) for side in sides
    ):
        sides = [[each._replace(lane_id=each.arm or "") for each in side] for side in sides]
    new, old = ({each[1:] for each in side} for side in sides)
    return len(new & old) / min(len(new), len(old))


def sharing_a_round(sources: Sequence[Source]) -> list[Source]:
    """The loose files that could be taken for each other's revisions."""
    loose = [source for source in sources if source.is_loose]
    counts = Counter((source.round_id, None if source.results else source.path) for source in loose)
    return [
        each for each in loose if counts[each.round_id, None if each.results else each.path] > 1
    ]
