"""Ingest of what people mostly bring: other harnesses' jobs, with their agents' logs."""

import sys
from pathlib import Path

from tests.benchmarks.measure import baseline, best, fresh, memory_of, ours, row, run, size_of
from tests.benchmarks.studies import (
    BASELINE,
    LOGS,
    long_transcript,
    needs_a_study,
    project_logs,
    study,
)


@needs_a_study
def transcripts(work):
    jobs, ledger = study(work), work / "study"
    first, again, copy = best(
        lambda: ours("ingest", jobs, "--ledger", fresh(ledger)),
        lambda: ours("ingest", jobs, "--ledger", ledger),
        lambda: baseline("bare_log_copy", jobs / LOGS, work / "copy.parquet"),
    )
    row("First ingest of the study / DuckDB's bare copy", first.seconds, copy.seconds, 2.5)
    row("The same again, unchanged / that copy", again.seconds, copy.seconds, 0.6)
    row("Its ledger / its files", size_of(ledger) / 1e6, size_of(jobs) / 1e6, 0.35, "MB")

    asked = ("--baseline", BASELINE, "--ledger", ledger)
    page, verdict = best(
        lambda: ours("report", "--format", "html", *asked), lambda: ours("compare", *asked)
    )
    row("`report --format html` / `compare`", page.seconds, verdict.seconds, 2.5)

    log, ledger = long_transcript(work, 200e6), fresh(work / "long")
    for command in (["ingest", log], ["verify"]):
        peak = memory_of(*command, "--ledger", ledger).peak_bytes
        title = f"Peak memory of `{command[0]}` / one transcript's size"
        row(title, peak / 1e6, log.stat().st_size / 1e6, 3, "MB")


@needs_a_study
def scout(work):
    logs, program = project_logs(work, 1000), Path(sys.executable).with_name("scout")
    theirs = run(
        program, "import", "claude_code", "-P", f"path={logs}", "-T", fresh(work / "scout")
    )
    (own,) = best(lambda: ours("ingest", logs, "--ledger", fresh(work / "logs")))
    title = "Inspect Scout's import of 1,000 logs / ingest"
    row(title, theirs.seconds, own.seconds, 10, at_least=True)
