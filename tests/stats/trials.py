"""Independent trials as a table. A, B and C are passes of 5 trials on 8 tasks."""

import csv
from pathlib import Path
from uuid import uuid4

import pytest

A = (5, 5, 4, 5, 3, 5, 4, 5)
B = (3, 5, 1, 4, 0, 2, 4, 1)
C = (1, 0, 0, 2, 0, 1, 0, 0)


def near(*values):
    return pytest.approx(values, abs=6e-5)


def trials(of=5, **passes_by_arm):
    """A row for each trial. A task's passes come first."""
    return [
        {"arm": arm, "task": f"t{task}", "trial": trial, "passed": int(trial <= count)}
        for arm, passes in passes_by_arm.items()
        for task, count in enumerate(passes, 1)
        for trial in range(1, of + 1)
    ]


def by_task(rows, **columns):
    """Add columns that have a value for each task, in order."""
    return [
        row | {name: values[int(row["task"][1:]) - 1] for name, values in columns.items()}
        for row in rows
    ]


def a_round_a_trial(rows):
    return [row | {"round": f"r{row['trial']}"} for row in rows]


def held(ledger, rows):
    """The ledger, with these rows in it. Their round is r unless they name one."""
    rows = [{"round": "r"} | row for row in rows]
    path = Path(ledger.path).parent / f"{uuid4().hex}.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    assert ledger.ingest(path).problems == []
    return ledger


def picked(frame, *columns, **where):
    """These columns of the one row that has these values."""
    (row,) = frame.filter(**where).to_dicts() if where else frame.to_dicts()
    return tuple(row[column] for column in columns or ("difference", "ci_low", "ci_high"))
