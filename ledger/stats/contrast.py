"""The evidence on one arm against the baseline."""

from __future__ import annotations

from dataclasses import dataclass

from ledger.engine.session import Row
from ledger.stats import methods
from ledger.stats.intervals import ALPHA
from queries.literals import literal, one_of

CELL = "concat_ws(chr(10), round_id, lane_id, task_id)"


@dataclass(frozen=True)
class Contrast:
    """One arm against the baseline on one metric, by one scorer and on one scale."""

    arm: str
    baseline: str
    metric: str
    scorer: str
    rounds: list[Row]
    """Rows of `round_differences`, in order."""
    running: list[Row]
    """Rows of `running_differences`, in the same order."""
    reuse: Row
    is_count_fixed: bool
    is_primary: bool = False
    family_size: int = 1
    """M8: how many comparisons share the error rate."""

    @property
    def alpha(self) -> float:
        return ALPHA / self.family_size

    @property
    def round_ids(self) -> list[str]:
        return [row["round_id"] for row in self.rounds]

    @property
    def names(self) -> Row:
        return {key: getattr(self, key) for key in ("arm", "baseline", "metric", "scorer")}

    @property
    def cells(self) -> str:
        """The rows of `metric_cells` that it compares, as SQL to follow `from`."""
        return (
            f"metric_cells where metric = {literal(self.metric)} "
            f"and scorer = {literal(self.scorer)} and {one_of('arm', [self.arm, self.baseline])}"
        )

    @property
    def repeats(self) -> str:
        """Those of its cells that are copies of others, in the same form."""
        names = " and ".join(f"{key} = {literal(name)}" for key, name in self.names.items())
        pair = f"select pair_id from arm_pairs where scenario = 'observed' and {names}"
        return f"repeated_cells where pair_id in ({pair})"

    @property
    def counted_cells(self) -> str:
        """The cells of the rounds that it uses, less the copies."""
        return (
            f"{self.cells} and {one_of('round_id', self.round_ids)} "
            f"and {CELL} not in (select {CELL} from {self.repeats})"
        )

    @property
    def findings(self) -> list[methods.Finding]:
        if len(self.rounds) == 1:
            return methods.one_round(self.rounds[0], self.alpha)
        return methods.many_rounds(self.running[-1], self.reuse, self.alpha, self.is_count_fixed)

    def verdict(self, finding: methods.Finding) -> str:
        return finding.estimate.verdict(self.rounds[0]["higher_is_better"])
