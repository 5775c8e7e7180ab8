"""Say what an ingest did to the attempts that the ledger held: replaced, moved or repeated them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ingest.source import Source
from ledger.engine.session import Session
from ledger.operations.ingest.holdings import Place
from ledger.operations.ingest.intake import Intake
from ledger.reports.page import plural
from queries.literals import one_of


class Result(NamedTuple):
    round_id: str
    source_path: str
    arm: str | None
    lane_id: str
    task_id: str
    scorer: str
    verdict: str
    seq: int

    @property
    def file(self) -> Place:
        return self.round_id, self.source_path

    @property
    def cell(self) -> tuple[str, ...]:
        return self.round_id, self.lane_id, self.task_id, self.scorer


@dataclass
class Changes:
    before: Session | None
    after: Session
    intake: Intake
    stored: dict[Place, Source]

    @cached_property
    def results(self) -> list[Result]:
        """All that count in the rounds of this ingest."""
        return self._results(self.after)

    @cached_property
    def arrived(self) -> list[Result]:
        return [result for result in self.results if result.file in self.stored]

    @cached_property
    def gone(self) -> dict[Place, list[Result]]:
        """The results that counted before and no longer do, by their file."""
        standing = {result.seq for result in self.results}
        by_file = defaultdict(list)
        if self.before and any(self.intake.holdings.had_round(each) for each, _ in self.stored):
            for result in self._results(self.before):
                if result.seq not in standing:
                    by_file[result.file].append(result)
        return by_file

    def replacements(self) -> Iterator[str]:
        """A sentence for each loose file, and one for all the others of a round."""
        now = {result.cell: result for result in self.results} if self.gone else {}
        rounds: dict[str | None, list[Place]] = defaultdict(list)
        for place in dict.fromkeys([*self.intake.replaced_by, *self.gone]):
            source = self.intake.replaced_by.get(place)
            if source and source.is_loose:
                yield replaced(source.origin, [place], self.gone.get(place, []), now, source)
            elif source or place not in self.stored:
                rounds[place[0]].append(place)
        for round_id, places in rounds.items():
            results = [result for place in places for result in self.gone.get(place, [])]
            by = next((now[each.cell].file for each in results if each.cell in now), places[0])
            source = self.stored.get(by)
            origin = source.origin if source and len(places) == 1 else f"Round {round_id}"
            yield replaced(origin, places, results, now, source)
        yield from self._outdated_on_arrival()

    def moves(self) -> Iterator[str]:
        """What the same bytes under other labels did."""
        if not self.gone:
            return
        now = {(result.file, result.task_id): result for result in self.arrived}
        any_now = {result.file: result for result in self.arrived}
        moved: Counter[tuple[str, str | None, str | None]] = Counter()
        for place, results in self.gone.items():
            if place in any_now and place not in self.intake.replaced_by:
                arms = {each.arm for each in self.arrived_in[place]}
                for old in results:
                    new = now.get((place, old.task_id), any_now[place])
                    if old.arm not in arms:
                        moved["arm", old.arm, new.arm] += 1
                    if old.task_id != new.task_id:
                        moved["task", old.task_id, new.task_id] += 1
        for (what, old_name, new_name), count in moved.items():
            hint = (
                f" If they are two runs, ingest the first again with --arm {old_name} --distinct."
                if what == "arm" and any(source.is_loose for source in self.stored.values())
                else ""
            )
            yield f"Moved {plural(count, 'attempt')} from {what} {old_name} to {new_name}.{hint}"

    @cached_property
    def arrived_in(self) -> dict[Place, list[Result]]:
        by_file = defaultdict(list)
        for result in self.arrived:
            by_file[result.file].append(result)
        return by_file

    def _outdated_on_arrival(self) -> Iterator[str]:
        rows = self.after.tuples(
            "select round_id, source_path, count(*) from keyed_results "
            "where not is_current and not is_stand_in and has_own_id group by all"
        )
        if count := sum(n for round_id, path, n in rows if (round_id, path) in self.stored):
            yield f"Replaced {plural(count, 'result')} by regrades or later logs of the same runs."

    def _results(self, session: Session) -> list[Result]:
        rounds = one_of("round_id", {round_id for round_id, _ in self.stored if round_id})
        rows = session.tuples(f"""
            select
                round_id, source_path, arm, lane_id, task_id, scorer,
                concat_ws(' ', score, final_state), seq
            from latest_results left join lanes using (round_id, lane_id)
            where {rounds} and not is_blank order by seq
        """)
        return [Result(*row) for row in rows]


def replaced(
    origin: str,
    places: list[Place],
    results: list[Result],
    now: dict[tuple[str, ...], Result],
    source: Source | None,
) -> str:
    files = f"the held {places[0][1]}" if len(places) == 1 else f"{len(places):,} held files"
    if not results:
        return f"{origin}: replaced {files}."
    lost = sum(result.cell not in now for result in results)
    changed = sum(now.get(result.cell, result).verdict != result.verdict for result in results)
    counts = f"{changed:,} with another score" + (f", {lost:,} no longer there" if lost else "")
    said = f"{origin}: replaced {plural(len(results), 'result')} of {files} ({counts})."
    if source and source.is_loose:
        said += " If these are two runs, ingest the earlier file again with --distinct."
    return said
