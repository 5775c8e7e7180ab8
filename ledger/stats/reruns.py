"""Find rounds that reran only the tasks which had gone badly, or well.

Pooling such a round is unfair: a task with bad luck gets another try, and one with good luck keeps
it. Tasks that were picked blindly are like the rest in the wider rounds, and picked ones are not.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, pvariance

from scipy.special import ndtri

from ledger.engine.session import Session
from ledger.stats.intervals import ALPHA, NO_VARIATION

Means = dict[str, dict[str, float]]
"""By arm, then by task."""


@dataclass(frozen=True)
class Rerun:
    round_id: str
    arm: str
    rerun_count: int
    task_count: int
    """Of the arm's tasks in wider rounds."""
    oddness: float
    """How far the rerun tasks were from the rest, in standard errors of a blind pick."""


def picked_reruns(session: Session, trials: str) -> list[Rerun]:
    """One for each such round. `trials` is SQL for rows of round_id, arm, task_key and y."""
    rounds: dict[str, Means] = defaultdict(lambda: defaultdict(dict))
    for round_id, arm, task, mean in session.tuples(
        f"select round_id, arm, task_key, avg(y) from ({trials}) as trials "
        "where y is not null group by round_id, arm, task_key order by round_id, arm, task_key"
    ):
        rounds[round_id][arm][task] = mean
    partial = list(partial_reruns(rounds))
    limit = ndtri(1 - ALPHA / 2 / max(1, len({each.round_id for each in partial})))
    oddest = {each.round_id: each for each in sorted(partial, key=lambda each: each.oddness)}
    return [each for _, each in sorted(oddest.items()) if each.oddness > limit]


def partial_reruns(rounds: dict[str, Means]) -> Iterator[Rerun]:
    """Rounds go from the widest to the narrowest, since a table does not say when it was run."""
    totals: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    counts: dict[str, Counter[str]] = defaultdict(Counter)

    def lead(arm: str, task: str) -> float:
        """Over the other arms, which takes out how hard the task is."""
        means = {each: totals[each][task] / n for each in counts if (n := counts[each][task])}
        return means.pop(arm) - fmean(means.values() or [0])

    for round_id in sorted(rounds, key=lambda each: -max(map(len, rounds[each].values()))):
        for arm, means in rounds[round_id].items():
            earlier = counts[arm]
            again = [task for task in means if task in earlier]
            if 0 < len(again) < len(earlier):
                leads = {task: lead(arm, task) for task in earlier}
                yield Rerun(round_id, arm, len(again), len(earlier), oddness(leads, again))
        for arm, means in rounds[round_id].items():
            for task, mean in means.items():
                totals[arm][task] += mean
                counts[arm][task] += 1


def oddness(leads: dict[str, float], picked: list[str]) -> float:
    every, count = [*leads.values()], len(picked)
    variance = pvariance(every) / count * (len(every) - count) / (len(every) - 1)
    gap = fmean(leads[task] for task in picked) - fmean(every)
    return abs(gap) / sqrt(variance) if variance > NO_VARIATION else 0
