"""The site and `search`, on a synthetic study with transcripts of a real size."""

import json
import subprocess
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from tests.benchmarks.measure import ROUNDLEDGER, Run, best, ours, row, run
from tests.benchmarks.studies import BASELINE, TASKS, needs_a_study, study


@needs_a_study
def reading(work):
    for tasks in (TASKS, 10 * TASKS):
        jobs, ledger = study(work, tasks), work / f"read-{tasks}"
        if not ledger.exists():
            ours("ingest", jobs, "--ledger", ledger)
        pages(ledger, f"{10 * tasks:,} attempts")
        search(jobs, ledger, f"{10 * tasks:,} attempts")


def search(jobs, ledger, size):
    found, grepped = best(
        lambda: ours("search", "quince", "--format", "json", "--ledger", ledger),
        lambda: run("grep", "-rl", "quince", jobs),
        times=5,
    )
    counted = sum(each["matching_attempts"] for each in json.loads(found.output))
    assert counted == len(grepped.output.splitlines())
    row(f"`search` / `grep -rl`, {size}", found.seconds, grepped.seconds, 3)


def pages(ledger, size):
    """Each kind of page is opened once beforehand. Each attempt that is timed is a new one."""
    listed = ours("sql", "select attempt_id from attempts", "--format", "json", "--ledger", ledger)
    ids = (each["attempt_id"] for each in json.loads(listed.output))
    with served(ledger) as fetch:
        sides = {
            "front page": lambda: fetch(""),
            "grid of tasks": lambda: fetch("tasks"),
            "`explain` page": lambda: fetch("explain"),
            "attempt": lambda: fetch(f"attempts/{next(ids)}"),
        }
        for side in sides.values():
            side()
        report, *warm = best(lambda: ours("report", "--ledger", ledger), *sides.values())
    for name, page in zip(sides, warm, strict=True):
        row(f"Warm {name} / `report`, {size}", page.seconds, report.seconds, 0.5)


@contextmanager
def served(ledger):
    command = [ROUNDLEDGER, "view", "--no-browser", "--baseline", BASELINE, "--ledger", ledger]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().split()[1]

        def fetch(path):
            start = time.perf_counter()
            with build_opener(ProxyHandler({})).open(address + path) as page:
                content = page.read()
            return Run(time.perf_counter() - start, 0, content)

        try:
            yield fetch
        finally:
            server.terminate()
