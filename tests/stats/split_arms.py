"""How often are two halves of one real arm called different?

    python -m tests.stats.split_arms TABLE.csv 2 3

The table has the columns arm, task, trial and passed. Each arm's trials are split in every way into
two fake arms of those sizes, which are ingested and compared like any others.
"""

import sys
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path

import polars as pl

from ledger import Ledger
from ledger.stats.evidence import Evidence
from ledger.stats.gate import Gate


def splits(table, first, second):
    """Each split is a round of its own. Halves of one size are not swapped."""
    for (arm,), rows in table.group_by("arm", maintain_order=True):
        trials = sorted(rows["trial"].unique())[: first + second]
        for chosen in combinations(trials, first) if len(trials) == first + second else ():
            if first != second or trials[0] in chosen:
                name = f"{arm} {chosen}"
                side = (
                    pl.when(pl.col("trial").is_in(chosen)).then(pl.lit("a")).otherwise(pl.lit("b"))
                )
                yield rows.filter(pl.col("trial").is_in(trials)).select(
                    "task", "trial", "passed", round=pl.lit(name), arm=f"{name} " + side
                )


def false_verdicts(path, first, second, folder):
    """The number of splits, and of false verdicts for each scope and for a gate."""
    table = pl.concat(splits(pl.read_csv(path), first, second))
    names = table["round"].unique().to_list()
    numbered = table.with_columns(round="split-" + pl.col("round").rank("dense").cast(str))
    numbered.write_csv(Path(folder) / "splits.csv")
    ledger = Ledger(Path(folder) / "ledger")
    assert ledger.ingest(Path(folder) / "splits.csv").ok
    session = ledger._session().narrowed("arm_pairs", "metric = 'score' and arm < baseline")
    evidence, found = Evidence(session, is_count_fixed=False), Counter()
    for name in names:
        contrast = evidence.contrast(f"{name} a", f"{name} b", "score", "check")
        for finding in contrast.findings:
            found[finding.scope] += contrast.verdict(finding) != "not_resolved"
        found["gate fails at 0.05"] += Gate(contrast, 0.05).outcome == "fail"
    return len(names), found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        count, found = false_verdicts(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), scratch)
    for what, false in found.items():
        print(f"{what}: {false} of {count} splits, {false / count:.1%}")
