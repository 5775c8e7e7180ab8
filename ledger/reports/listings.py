"""What a ledger holds: its rounds, and its commits with what each brought."""

from __future__ import annotations

from collections import Counter, defaultdict

from ledger.engine.opening import open_session
from ledger.engine.session import Session
from ledger.reports.answer import Query, Rows
from ledger.reports.page import Page, plural
from ledger.reports.provenance import describe_correction
from ledger.store.snapshot import Snapshot

IN_BRIEF = """
    round_id as round, cast(created_at as date) as created, arms, lane_count as lanes,
    task_count as tasks, tags,
    case when is_retracted then 'retracted' when is_synthetic then 'synthetic' end as note
"""


class Rounds(Query):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "select * from rounds order by round_id")

    def page(self) -> Page:
        return Query(self.session, f"select {IN_BRIEF} from rounds order by round_id").page()


def log(snapshot: Snapshot) -> Rows:
    """Newest first. Compactions change no event, so they are left out."""
    session = open_session(snapshot)
    rounds: dict[int, set[str]] = defaultdict(set)
    arrivals: dict[int, Counter[str]] = defaultdict(Counter)
    for commit_no, round_id, arrival in session.tuples(
        "select commit_no, round_id, arrival from sources "
        "left join reader_traits using (reader) where is_correction is not true"
    ):
        rounds[commit_no].add(round_id)
        arrivals[commit_no][arrival] += 1
    priced = "select commit_no, count(*) from events where kind = 'price_set' group by commit_no"
    corrected = {no: f"prices for {plural(count, 'model')}" for no, count in session.tuples(priced)}
    for row in session.rows("select * from corrections order by seq"):
        corrected[row["commit_no"]] = describe_correction(row)

    def summary(commit_no: int) -> str:
        names = sorted(rounds[commit_no])
        if not names:
            return corrected[commit_no]
        counts = ", ".join(f"{n} {arrival}" for arrival, n in sorted(arrivals[commit_no].items()))
        return f"ingest {names[0] if len(names) == 1 else f'{len(names)} rounds'} (files: {counts})"

    return Rows(
        [
            {
                "commit_no": commit.commit_no,
                "committed_at": commit.committed_at,
                "head": commit.head,
                "appended": commit.appended,
                "summary": summary(commit.commit_no),
            }
            for commit in snapshot.history()
            if commit.action == "append"
        ]
    )
