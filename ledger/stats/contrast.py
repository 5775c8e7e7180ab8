"""The evidence on one arm against the baseline."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

from ledger.engine.session import Row, Session
from ledger.stats import methods, trials
from ledger.stats.intervals import ALPHA
from ledger.stats.reruns import Rerun, picked_reruns
from ledger.stats.study import Study
from queries.literals import literal, one_of

CELL = "concat_ws(chr(10), round_id, lane_id, task_id)"


@dataclass(frozen=True)
class Contrast:
    """One arm against the baseline on one metric, by one scorer and on one scale."""

    session: Session
    arm: str
    baseline: str
    metric: str
    scorer: str
    rounds: list[Row]
    """Rows of `round_differences`, in order."""
    running: list[Row]
    """Rows of `running_differences`, in the same order."""
    reuse: Row
    pooled: Row | None
    """Its row of `pooled_differences`, if all of its rounds are of independent trials."""
    is_count_fixed: bool
    is_primary: bool = False
    family_size: int = 1
    """M8: how many comparisons share the error rate."""
    condition: str = "true"
    """On cells, for a part of a pooled comparison. Its `rounds` stay those of the whole."""
    study: Study | None = None
    """The one whose rule gives the headline: it has all of that study, and nothing else."""
    looks: list[Row] = field(default_factory=list)
    """Its rows of that study's view, in order."""
    is_deciding: bool = False
    """The study stops on it."""

    @property
    def alpha(self) -> float:
        return ALPHA / self.family_size

    @property
    def round_ids(self) -> list[str]:
        return [row["round_id"] for row in self.rounds]

    @property
    def round_count(self) -> int:
        return int(self.pooled["round_count"]) if self.pooled else len(self.rounds)

    @property
    def max_value(self) -> float | None:
        top: float | None = self.rounds[0]["max_value"]
        return top

    @property
    def higher_is_better(self) -> bool:
        return bool(self.rounds[0]["higher_is_better"])

    @property
    def names(self) -> Row:
        return {key: getattr(self, key) for key in ("arm", "baseline", "metric", "scorer")}

    @property
    def is_named(self) -> str:
        """SQL that picks its rows from a view of pairs."""
        return " and ".join(f"{key} = {literal(name)}" for key, name in self.names.items())

    @property
    def is_pool(self) -> str:
        """The same, for a view that has a row for each scale."""
        return f"{self.is_named} and max_value is not distinct from {literal(self.max_value)}"

    @property
    def cells(self) -> str:
        """The rows of `metric_cells` that it compares, as SQL to follow `from`."""
        return (
            f"metric_cells where metric = {literal(self.metric)} and ({self.condition}) "
            f"and scorer = {literal(self.scorer)} and {one_of('arm', [self.arm, self.baseline])}"
        )

    @property
    def repeats(self) -> str:
        """Those of its cells that are copies of others, in the same form."""
        pair = f"select pair_id from arm_pairs where scenario = 'observed' and {self.is_named}"
        return f"repeated_cells where pair_id in ({pair})"

    @property
    def counted_cells(self) -> str:
        """The cells of the rounds that it uses, less the copies."""
        return (
            f"{self.cells} and {one_of('round_id', self.round_ids)} "
            f"and {CELL} not in (select {CELL} from {self.repeats})"
        )

    @cached_property
    def mean_scale(self) -> float | None:
        """No difference can be larger. It is less than `max_value` if tasks differ in their top."""
        tops = f"select max(max_value) as top from {self.counted_cells} group by task_id"
        ((mean,),) = self.session.tuples(f"select avg(top) from ({tops}) as tops")
        return float(mean) if mean else None

    @cached_property
    def picked_reruns(self) -> list[Rerun]:
        """Among lanes each round gives a difference of its own, which no earlier pick can bias."""
        # Nor does a study pick its tasks.
        if self.pooled is None or len(self.rounds) == 1 or self.study:
            return []
        side = "case when is_arm then arm else baseline end as arm"
        pooled = f"(select * from pair_trials where {self.is_pool}) as pooled"
        return picked_reruns(self.session, f"select round_id, {side}, task_key, y from {pooled}")

    @cached_property
    def findings(self) -> list[methods.Finding]:
        if self.study is None:
            return self.usual_findings
        headline = self.study.finding(self.looks[-1], self.alpha)
        # A study's results decide when it stops, so no interval of a single look holds.
        others = [
            each
            for each in self.usual_findings
            if self.round_count > 1
            and each.method.startswith(("M6", "M10", "M11"))
            and each.scope != headline.scope
            and each.estimate.half_width is not None
        ]
        return [headline, *others]

    @cached_property
    def usual_findings(self) -> list[methods.Finding]:
        if self.pooled is None:
            return self._by_rounds()
        found = trials.findings(self.pooled, self.alpha, self.is_count_fixed)
        if len(self.rounds) > 1 and self.condition == "true":
            # Only these cover an effect that drifts from round to round.
            found += map(beside_a_verdict, self._by_rounds())
        return found

    def verdict(self, finding: methods.Finding) -> str:
        return finding.estimate.verdict(self.higher_is_better)

    def _by_rounds(self) -> list[methods.Finding]:
        if len(self.rounds) == 1:
            return methods.one_round(self.rounds[0], self.alpha)
        return methods.many_rounds(self.running[-1], self.reuse, self.alpha, self.is_count_fixed)


def beside_a_verdict(finding: methods.Finding) -> methods.Finding:
    if finding.estimate.why_no_interval != "too early":
        return finding
    return replace(finding, estimate=replace(finding.estimate, why_no_interval="needs more rounds"))
