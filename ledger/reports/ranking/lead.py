"""The ranking that a report opens with, where no one arm is the one to compare with."""

from __future__ import annotations

from ledger.errors import NotFoundError
from ledger.reports import fairness
from ledger.reports.page import Bullets, Page
from ledger.reports.ranking import leaderboard
from ledger.reports.ranking.answers import Ranks
from ledger.stats.filtering import Filtered
from ledger.stats.question import usual_baseline
from ledger.stats.ranking.contest import contest

FEWEST_ARMS = 3
SAID_BY_A_REPORT = ("Attempts that ended in an error", "Synthetic")


def leading_ranks(chosen: Filtered) -> Ranks | None:
    session = chosen.session
    if len(session.values("arm", f"lanes where not is_judge and {chosen.in_lanes}")) < FEWEST_ARMS:
        return None
    arms = session.values("arm", "ruled_outcomes where is_valid")
    if len(arms) < FEWEST_ARMS or usual_baseline(chosen.whole, chosen.in_rounds) in arms:
        return None
    try:
        return Ranks(contest(chosen.whole, **chosen.filters))
    except NotFoundError:
        return None


def remarks(ranks: Ranks) -> list[str]:
    return [each for each in ranks.caveats if not each.startswith(SAID_BY_A_REPORT)]


def lead(ranks: Ranks, concerns: list[str]) -> Page:
    return [
        *leaderboard.opening(ranks.ranking),
        *fairness.section([*concerns, *fairness.of_reruns(ranks.contest.picked_reruns)]),
        *leaderboard.tables(ranks.ranking),
        *([Bullets(said)] if (said := remarks(ranks)) else []),
    ]
