"""`python -m tests.benchmarks [--keep FOLDER] [PART...]` prints ratios measured in one run."""

import json
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from data.generator import write_round
from tests.benchmarks.bucket import bucket
from tests.benchmarks.growth import large_study, small_inputs
from tests.benchmarks.inspect_logs import inspect
from tests.benchmarks.measure import baseline, best, fresh, memory_of, ours, row, run, size_of
from tests.benchmarks.reading import reading
from tests.benchmarks.spark import spark
from tests.benchmarks.transcripts import scout, transcripts

ROUNDS, LANES, EVENTS_PER_LANE = 200, 7, 715
EVENTS = ROUNDS * LANES * EVENTS_PER_LANE
SLICE = 10


def generate(folder, number, events_per_lane=EVENTS_PER_LANE, task_count=10):
    name = f"bench-{number:04}"
    if not (folder / name).exists():
        write_round(
            folder / name, name, seed=number, task_count=task_count, events_per_lane=events_per_lane
        )
    return folder / name


def workload(work):
    with ProcessPoolExecutor() as pool:
        list(pool.map(generate, [work / "rounds"] * ROUNDS, range(ROUNDS)))
    return work / "rounds"


def full_ledger(work):
    return ours("ingest", workload(work), "--ledger", fresh(work / "ledger"))


def ingest(work):
    rounds, ledger = workload(work), work / "ledger"
    first, again, copy = best(
        lambda: memory_of("ingest", rounds, "--ledger", fresh(ledger)),
        lambda: ours("ingest", rounds, "--ledger", ledger),
        lambda: baseline("bare_copy", rounds, work / "copy.parquet"),
    )
    row("First ingest of 1M events / DuckDB's bare copy", first.seconds, copy.seconds, 1.5)
    row("The same again, unchanged / that copy", again.seconds, copy.seconds, 0.5)
    row("Ledger / source files", size_of(ledger) / 1e6, size_of(rounds) / 1e6, 0.25, "MB")
    row("Peak memory at 1M events / 1.5 GB", first.peak_bytes / 1e9, 1.5, 1, "GB")

    for number in range(SLICE):
        generate(work / "slice", number)
    loaded = baseline("dlt_load", work / "slice", fresh(work / "dlt"))
    rates = EVENTS / first.seconds, EVENTS * SLICE / ROUNDS / loaded.seconds
    row("Events a second / dlt's, on 50,000", *rates, 30, "a second", at_least=True)


def report(work):
    full_ledger(work)
    ledger, alone, extra = work / "ledger", work / "alone", generate(work / "extra", ROUNDS)
    script, everything = best(
        lambda: baseline("plain_report", work / "rounds"),
        lambda: ours("report", "--format", "json", "--ledger", ledger),
    )
    ours_by_key = {(each["round_id"], each["arm"]): each for each in json.loads(everything.output)}
    for theirs in json.loads(script.output):
        assert theirs.items() <= ours_by_key[theirs["round_id"], theirs["arm"]].items()
    row("Plain script / report of all rounds", script.seconds, everything.seconds, 7, at_least=True)

    names = (f"extra-{number}" for number in range(100))
    beside, first = best(
        lambda: ours("ingest", extra, "--round", next(names), "--ledger", ledger),
        lambda: ours("ingest", extra, "--ledger", fresh(alone)),
    )
    row("One more round / the same in an empty ledger", beside.seconds, first.seconds, 1.5)
    ours("ingest", work / "rounds/bench-0100", "--ledger", fresh(alone))
    among, single = best(
        *(
            lambda path=path: ours("report", "bench-0100", "--ledger", path)
            for path in (ledger, alone)
        ),
        times=5,
    )
    row("Report of one round / the same alone", among.seconds, single.seconds, 1.5)


def startup(work):
    asked, imported = best(
        lambda: ours("--help"), lambda: run(sys.executable, "-c", "import duckdb"), times=10
    )
    row("`--help` / importing DuckDB", asked.seconds, imported.seconds, 1)


def scale(work):
    """Ten copies of the workload under other round ids, sharing their files on disk."""
    small, many = full_ledger(work), fresh(work / "many")
    for copy in range(10):
        for folder in (work / "rounds").iterdir():
            target = many / f"{copy}-{folder.name}"
            shutil.copytree(folder, target, copy_function=lambda a, b: Path(b).hardlink_to(a))
            plan = json.loads((target / "round.json").read_text()) | {"round_id": target.name}
            (target / "round.json").unlink()
            (target / "round.json").write_text(json.dumps(plan, indent=2))
    large = memory_of("ingest", many, "--ledger", fresh(work / "large"))
    row("Ingest of 10M events / of 1M", large.seconds, small.seconds, 12)
    row("Peak memory at 10M events / 1.5 GB", large.peak_bytes / 1e9, 1.5, 1, "GB")
    ten, one = best(
        *(lambda name=name: ours("report", "--ledger", work / name) for name in ("large", "ledger"))
    )
    row("Report at 10M events / at 1M", ten.seconds, one.seconds, 12)
    row("Its peak memory / 1.5 GB", ten.peak_bytes / 1e9, 1.5, 1, "GB")


def ingest_one_by_one(folders, path):
    from ledger import Ledger

    for folder in folders:
        Ledger(path).ingest(folder)


def fragments(work):
    folders = [generate(work / "small", number, None, 2) for number in range(1000)]
    ours("ingest", work / "small", "--ledger", fresh(work / "at-once"))
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        pool.submit(ingest_one_by_one, folders, fresh(work / "one-by-one")).result()
    for title, query in (
        ("Report", ["report"]),
        ("A count", ["sql", "select count(*) from events"]),
    ):
        apart, together = best(
            *(
                lambda n=name, q=query: ours(*q, "--ledger", work / n)
                for name in ("one-by-one", "at-once")
            ),
            times=5,
        )
        row(f"{title} after 1,000 ingests / after one", apart.seconds, together.seconds, 1.5)


PARTS = {
    part.__name__: part
    for part in (
        *(transcripts, scout, small_inputs, large_study, reading),
        *(startup, ingest, report, scale, fragments, inspect, bucket, spark),
    )
}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--keep", type=Path, help="keep the workload here, to reuse it")
    arguments = parser.parse_args()
    print("| Work / against | Measured | Ratio | Target | |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or PARTS:
            PARTS[name](arguments.keep or Path(scratch))
