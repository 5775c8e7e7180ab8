"""What the templates in `sections/` are given: the verdict, and the evidence under it."""

from __future__ import annotations

import shlex
from typing import Any

from ledger.engine.session import Session
from ledger.reports import errored, fairness, filter_notes
from ledger.reports.provenance import corrections_in_force, describe_correction, provenance
from ledger.reports.round_document import NON_CLAIMS
from ledger.stats.fairness import aware_of_copies
from ledger.stats.filtering import filtered
from ledger.stats.selection import Filters
from ledger.viewer import evidence
from ledger.viewer.claims import claims, conditions
from ledger.viewer.grid import grid, rounds_of_copies
from ledger.viewer.pictures import pictures
from ledger.viewer.verdict import baseline_of, verdict_of

GRIDS = 3
"""How many of the latest rounds get a grid."""


def overview(
    session: Session, baseline: str | None, filters: Filters | None = None
) -> dict[str, Any]:
    """The caller adds `link` and `withhold`."""
    round_id, whole = session.engine.round_id, aware_of_copies(session)
    kept = baseline_of(whole, baseline, filters or {})
    chosen = filtered(whole, filters, kept)
    session, verdict = chosen.session, verdict_of(chosen, baseline)
    rounds = session.rows(
        f"select * from rounds where not is_retracted and {chosen.in_rounds} "
        "order by created_at, first_commit, round_id"
    )
    copies = rounds_of_copies(chosen) if len(rounds) > 1 else []
    drawn = [row["round_id"] for row in rounds if row["round_id"] not in copies]
    grids = (grid(chosen, each) for each in reversed(drawn[-GRIDS:]))
    (problem_count,) = session.values("count(*)", f"problems where {chosen.in_rounds}")
    concerns = fairness.concerns(chosen.examination()) if verdict.why_none else verdict.concerns
    return {
        "chosen": chosen,
        "rounds": rounds,
        "has_many": len(rounds) > 1,
        # What a link to an arm's attempts keeps to.
        "within": {"round": rounds[0]["round_id"]} if len(rounds) == 1 else {},
        "filters": filter_notes.in_force(chosen.filters),
        "filter_notes": filter_notes.of_page(chosen, kept),
        "errors": errored.sentences(errored.by_arm(session), chosen.filters),
        "verdict": verdict,
        "unfair": fairness.OPENING,
        "concerns": concerns,
        "figures": list(pictures(chosen, verdict, is_one_round=len(drawn) == 1)),
        "scores": evidence.scores(session, is_one_round=len(rounds) == 1),
        "grids": [each for each in grids if each.lanes],
        "flags": evidence.flags(session),
        "non_claims": NON_CLAIMS,
        "claims": claims(verdict),
        "conditions": conditions(verdict),
        "exclusions": evidence.exclusions(session),
        "corrections": [*map(describe_correction, corrections_in_force(session, chosen.in_rounds))],
        "problem_count": problem_count,
        "origin": provenance(session, round_id),
        "command": command(round_id, session.commit.commit_no, baseline, chosen.filters),
    }


def command(round_id: str | None, commit_no: int, baseline: str | None, filters: Filters) -> str:
    words = ["roundledger", "report", round_id, "--format", "html", "--as-of", str(commit_no)]
    words += [baseline and "--baseline", baseline]
    return shlex.join([*filter(None, words), *filter_notes.options(filters)])
