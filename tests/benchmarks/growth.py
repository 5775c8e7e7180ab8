"""Ten times the input should take no more than about ten times as long."""

import json
import random

from tests.benchmarks.measure import best, fresh, memory_of, ours, row
from tests.benchmarks.studies import BASELINE, TASKS, needs_a_study, study
from tests.events import assigned, checked, jsonl


def small_files(folder, count):
    """Each is one lane's results, under the same name as all the others."""
    chance = random.Random(count)
    for number in range(count):
        lane = f"lane-{number}"
        events = [assigned(lane, "ab"[number % 2])]
        events += [checked(lane, f"t{n}", passed=chance.random() < 0.5) for n in range(10)]
        (folder / lane).mkdir(parents=True, exist_ok=True)
        (folder / lane / "events.jsonl").write_text(jsonl(events))
    return folder


def table(path, rounds):
    chance = random.Random(rounds)
    rows = (
        f"r{number},{arm},t{task},{chance.randint(0, 1)},{chance.randint(1, 500)}\n"
        for number in range(rounds)
        for arm in "ab"
        for task in range(50)
    )
    path.write_text("round,arm,task,passed,seconds\n" + "".join(rows))
    return path


def small_inputs(work):
    ingests = [
        ("ingest", small_files(work / f"files-{n}", n), "--ledger", fresh(work / f"of-{n}"))
        for n in (200, 20)
    ]
    for each in ingests:
        ours(*each)
    many, few = best(*(lambda each=each: ours(*each) for each in ingests))
    row("200 small JSONL files, ingested again / 20", many.seconds, few.seconds, 4)

    tables, ledger = [table(work / f"{n}.csv", n) for n in (30, 300)], work / "table"
    few, many = best(*(lambda t=t: ours("ingest", t, "--ledger", fresh(ledger)) for t in tables))
    row("Ingest of one CSV of 300 rounds / of 30", many.seconds, few.seconds, 10)
    query = "select sum(octet_length(raw)) as size from events"
    (stored,) = json.loads(ours("sql", query, "--format", "json", "--ledger", ledger).output)
    row(
        "Its stored bytes / its size", stored["size"] / 1e3, tables[1].stat().st_size / 1e3, 1, "kB"
    )


@needs_a_study
def large_study(work):
    commands = {
        "ingest": lambda tasks: ["ingest", study(work, tasks)],
        "rank": lambda _: ["rank"],
        "explain": lambda _: ["explain", "--baseline", BASELINE],
        "search": lambda _: ["search", "quince"],
    }
    ledgers = {tasks: fresh(work / f"read-{tasks}") for tasks in (10 * TASKS, TASKS)}
    for name, words in commands.items():
        large, usual = (memory_of(*words(n), "--ledger", path) for n, path in ledgers.items())
        row(f"`{name}` of ten times the study / of the study", large.seconds, usual.seconds, 12)
        row("Its peak memory / 2 GB", large.peak_bytes / 1e9, 2, 1, "GB")
