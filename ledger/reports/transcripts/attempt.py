"""Gather all that the ledger holds about an attempt."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ledger.engine.session import Row, Session
from ledger.errors import NotFoundError, UsageError
from ledger.reports.page import plural, some
from queries.literals import literal, one_of

SHORTEST_PREFIX = 4
ATTACHED = ("diff", "check_log", "prompt")


@dataclass(frozen=True)
class Attempt:
    row: Row
    """Of the view `attempts`, with `outcome`, `final_state`, `exclusion_reason`, `is_synthetic`."""
    steps: list[Row]
    tests: list[Row]
    scores: list[Row]
    """One for each scorer, with its points by `dimensions`."""
    notes: list[Row]
    behaviours: list[Row]
    flags: list[Row]
    files: list[Row]
    """Those of the parts in `ATTACHED` have a `text`."""

    @property
    def attempt_id(self) -> str:
        return str(self.row["attempt_id"])

    @cached_property
    def asked(self) -> str | None:
        """The last thing that a user said before the agent began. Programs put rules before it."""
        said = None
        for step in self.steps:
            if step["role"] == "agent":
                break
            if step["role"] == "user":
                said = step["text"]
        planned = next((note["note"] for note in self.notes if note["author"] == "task"), None)
        found = (planned, said) if self.is_shared else (said, planned)
        return next(filter(None, found), None) or self.attached("prompt")

    @property
    def is_shared(self) -> bool:
        return any(step["is_shared"] for step in self.steps)

    @property
    def calls(self) -> list[Row]:
        return [step for step in self.steps if step["kind"] == "call"]

    @property
    def failing(self) -> list[Row]:
        return [test for test in self.tests if test["status"] == "failed"]

    @property
    def remarks(self) -> list[Row]:
        return [note for note in self.notes if note["author"] != "task"]

    @property
    def test_tally(self) -> str | None:
        counts = Counter(test["status"] for test in self.tests)
        others = "".join(f", {counts[s]:,} {s}" for s in ("failed", "skipped") if counts[s])
        tally = f"{counts['passed']:,} of {plural(len(self.tests), 'test')} passed{others}"
        return tally if self.tests else None

    @property
    def warnings(self) -> list[str]:
        said = []
        if self.is_shared:
            said.append(
                "This lane did several tasks in one run. Steps marked as shared do not say which "
                "task they were for, so each of its attempts shows them."
            )
        elif self.row["call_count"] not in (None, len(self.calls)):
            said.append(
                f"Its steps show {plural(len(self.calls), 'call')}, and reports count "
                f"{self.row['call_count']:,}. A run can stand in several logs, and some leave out "
                "calls such as updates of a plan."
            )
        reports = [file["source_path"] for file in self.files if file["part"] == "test_report"]
        if reports and not self.tests:
            said.append(f"{reports[0]} gives no tests: it is broken, or not CTRF or JUnit XML.")
        if original := self.row["duplicate_of"]:
            said.append(f"This is a copy of attempt {original}. A figure over both counts it once.")
        return said

    def attached(self, part: str) -> str | None:
        """Where there are several such files, each stands under its name."""
        found = [file for file in self.files if file["part"] == part and file["text"].strip()]
        if len(found) == 1:
            return str(found[0]["text"])
        return "\n".join(f"==> {file['source_path']} <==\n{file['text']}" for file in found) or None

    def document(self) -> Row:
        return {
            **self.row,
            "asked": self.asked,
            "steps": [{k: v for k, v in step.items() if k != "call_digest"} for step in self.steps],
            "tests": self.tests,
            "diff": self.attached("diff"),
            "check_log": self.attached("check_log"),
            "scores": self.scores,
            "notes": self.remarks,
            "behaviours": self.behaviours,
            "flags": self.flags,
            "files": [file["source_path"] for file in self.files],
        }


def identified(session: Session, typed: str) -> str:
    """An attempt's id, from its start."""
    start = typed.strip().lower()
    found = session.values(
        "attempt_id", f"attempt_places where starts_with(attempt_id, {literal(start)})"
    )
    if len(start) < SHORTEST_PREFIX or not found:
        raise NotFoundError(
            f"The ledger has no attempt {typed!r}. Ids come from `roundledger explain`, "
            '`search --list` and `sql "select * from attempts"`.'
        )
    if len(found) > 1:
        raise UsageError(f"{typed} is the start of several attempts' ids: {some(found)}.")
    return str(found[0])


def attempts(whole: Session, attempt_ids: Sequence[str]) -> list[Attempt]:
    """In the order given. Only these attempts' logs are parsed."""
    wanted = one_of("attempt_id", attempt_ids)
    session = whole.narrowed("attempt_places", wanted)

    def by_attempt(query: str) -> dict[str, list[Row]]:
        found = defaultdict(list)
        for row in session.rows(query):
            found[row.pop("attempt_id")].append(row)
        return found

    rows = whole.rows(f"""
        select
            attempts.*, placed.outcome, placed.final_state, placed.exclusion_reason,
            current_rounds.is_synthetic
        from attempts inner join attempt_outcomes as placed using (attempt_id)
        inner join current_rounds on attempts.round_id = current_rounds.round_id
        where {wanted}
    """)
    steps = by_attempt("""
        select
            steps.*, outline.call_digest,
            case when steps.kind = 'result' then min(case when steps.kind = 'call' then step_no end)
                over (partition by attempt_id, outline.call_position) end as call_step_no
        from steps inner join step_outline as outline using (attempt_id, step_no) order by step_no
    """)
    tests = by_attempt("select * from test_results order by test")
    notes = by_attempt("select * from attempt_notes order by author, source_path")
    behaviours = by_attempt("""
        select attempt_id, behaviour, meaning, step_no from behaviours
        inner join known_behaviours using (behaviour) order by step_no, behaviour
    """)
    flags = by_attempt("""
        select attempt_id, flag, severity, detail, flags.source_path, line_no
        from attempt_places as places
        inner join evidence_flags as flags
            on places.round_id = flags.round_id and places.lane_id = flags.lane_id
        where flags.task_id is null or flags.task_id = places.task_id
        order by severity, flag, line_no, detail
    """)
    scores = by_attempt("""
        select attempt_id, scorer, score, max_score, final_state, is_valid, exclusion_reason
        from attempt_places inner join outcomes using (round_id, lane_id, task_id) order by scorer
    """)
    points = by_attempt("""
        select attempt_id, scorer, dimension, points from attempt_places
        inner join dimension_scores using (round_id, lane_id, task_id) order by dimension
    """)
    for key, scored in scores.items():
        for score in scored:
            own = (each for each in points[key] if each["scorer"] == score["scorer"])
            score["dimensions"] = {each["dimension"]: each["points"] for each in own}

    files = by_attempt("select * from attempt_files order by source_path")
    attached = [file for own in files.values() for file in own if file["part"] in ATTACHED]
    texts = texts_of(whole, [(file["round_id"], file["source_path"]) for file in attached])
    for file in attached:
        file["text"] = texts.get((file["round_id"], file["source_path"]), "")

    parts = (steps, tests, scores, notes, behaviours, flags, files)
    places = {row["attempt_id"]: row for row in rows}
    return [Attempt(places[key], *(part[key] for part in parts)) for key in attempt_ids]


def texts_of(session: Session, files: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The current text of each of these files, which are given by round and path."""
    named = one_of("round_id || chr(10) || source_path", {"\n".join(each) for each in files})
    seqs = session.values("seq", f"current_sources where {named}")
    parts = defaultdict(list)
    for round_id, path, raw in session.tuples(
        "select round_id, source_path, raw from stored_rows where raw is not null "
        f"and source_seq in ({', '.join(map(str, seqs or [-1]))}) order by seq"
    ):
        parts[round_id, path].append(raw)
    return {key: b"".join(raws).decode("utf-8-sig", "replace") for key, raws in parts.items()}
