"""A ledger on a loopback S3 server, against the same in a folder."""

import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from data.generator import write_round
from tests.benchmarks.measure import ENVIRONMENT, best, ours, row
from tests.store import s3

ROUNDS = 20


def bucket(work):
    if reason := s3.why_unavailable():
        print(f"Skipped the bucket: {reason}.", file=sys.stderr)
        return
    rounds = work / "for-bucket"
    for number in range(ROUNDS):
        if not (rounds / (name := f"bench-{number:04}")).exists():
            write_round(rounds / name, name, seed=number, task_count=10, events_per_lane=715)
    with TemporaryDirectory() as served, s3.server(Path(served)) as port:
        for name in [name for name in ENVIRONMENT if name.startswith("AWS_")]:
            del ENVIRONMENT[name]
        ENVIRONMENT.update(s3.variables(port))
        compare(rounds, [f"s3://{s3.BUCKET}/ledger", f"{served}/ledger"])


def compare(rounds, places):
    def into_new_ledgers(place):
        numbers = count()
        return lambda: ours("ingest", rounds, "--ledger", f"{place}-{next(numbers)}")

    remote, local = best(*map(into_new_ledgers, places))
    row(f"Ingest of {ROUNDS} rounds: bucket / folder", remote.seconds, local.seconds, None)
    for title, command in (("all rounds", ["report"]), ("one round", ["report", "bench-0010"])):
        remote, local = best(
            *(lambda p=p, c=command: ours(*c, "--ledger", f"{p}-0") for p in places)
        )
        row(f"Report of {title}: bucket / folder", remote.seconds, local.seconds, None)
