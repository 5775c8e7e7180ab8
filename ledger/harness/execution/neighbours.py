"""Find what our other commands left nearby. It holds keys, hidden tests and solved work."""

from __future__ import annotations

from pathlib import Path

from ingest.formats.protocol.folders import OPERATOR_ONLY

STUDY_PLAN = ".plan.json"
UNFINISHED = ".unfinished"
MARKS = (STUDY_PLAN, OPERATOR_ONLY, UNFINISHED)
"""What a study's, a round's and a results folder each hold."""
USUAL_PLACES = (".m1nd-benchmark-fixtures", "results/*-validation")


def neighbours(*places: Path) -> list[Path]:
    """In these folders, and where the commands write unless they are told otherwise."""
    here = Path.cwd()
    searched = {*places, here, here / "studies", here / "rounds"}
    marks = (path for place in searched for mark in MARKS for path in place.glob(f"*/{mark}"))
    usual = (path for pattern in USUAL_PLACES for path in here.glob(pattern))
    return sorted({*(mark.parent for mark in marks), *usual})
