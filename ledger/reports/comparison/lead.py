"""The verdict that a report opens with, where its rounds are those of a study."""

from __future__ import annotations

from ledger.errors import NotFoundError, UsageError
from ledger.reports.comparison import studies
from ledger.reports.comparison.sentences import sentence
from ledger.stats.comparison import compare
from ledger.stats.filtering import Filtered
from ledger.stats.question import Question


def study_lead(chosen: Filtered) -> tuple[list[str], list[str]]:
    """The headlines of `compare` that come under a study's rule, and what it says of studies."""
    if not (named := chosen.whole.values("study_id", f"study_rounds where {chosen.in_rounds}")):
        return [], []
    try:
        comparison = compare(chosen.whole, Question(**chosen.filters))
    except (NotFoundError, UsageError):
        return [], [studies.without_verdict(name) for name in named]
    ruled = [each for each in comparison.contrasts if each.study]
    headlines = [sentence(each, each.findings[0]) for each in ruled]
    shown = {each.study.study_id for each in ruled if each.study}
    said = [
        note
        for study in comparison.scope.studies
        for note in (
            studies.of_study(comparison, study)
            if study.study_id in shown
            else [studies.without_verdict(study.study_id)]
        )
    ]
    return headlines, said
