"""The ledger's commits, and what each brought."""

from __future__ import annotations

from collections import Counter, defaultdict

from ledger.engine.session import Row, Session


def log(session: Session) -> list[Row]:
    """Newest first. Compactions change no event, so they are left out."""
    rounds: dict[int, set[str]] = defaultdict(set)
    arrivals: dict[int, Counter[str]] = defaultdict(Counter)
    for commit_no, round_id, arrival in session.tuples(
        "select commit_no, round_id, arrival from sources where reader <> 'correction'"
    ):
        rounds[commit_no].add(round_id)
        arrivals[commit_no][arrival] += 1
    corrected = {}
    for row in session.rows("select * from corrections order by seq"):
        corrected[row["commit_no"]] = describe_correction(row)

    def summary(commit_no: int) -> str:
        names = sorted(rounds[commit_no])
        if not names:
            return corrected[commit_no]
        counts = ", ".join(f"{n} {arrival}" for arrival, n in sorted(arrivals[commit_no].items()))
        return f"ingest {names[0] if len(names) == 1 else f'{len(names)} rounds'} (files: {counts})"

    return [
        {
            "commit_no": commit.commit_no,
            "committed_at": commit.committed_at,
            "head": commit.head,
            "appended": commit.appended,
            "summary": summary(commit.commit_no),
        }
        for commit in session.snapshot.history()
        if commit.action == "append" and commit.commit_no <= session.commit.commit_no
    ]


def describe_correction(row: Row) -> str:
    words = [
        row["correction"].replace("_", " "),
        row["subject"],
        row["lane_id"] and f"lane {row['lane_id']}",
        row["task_id"] and f"task {row['task_id']}",
        row["new_value"] and f"to {row['new_value']}",
        f"[{row['round_id'] or 'every round'}]",
    ]
    return " ".join(filter(None, words)) + (f": {row['reason']}" if row["reason"] else "")
