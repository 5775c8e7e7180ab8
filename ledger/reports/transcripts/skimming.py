"""Spare a search the parsing of lines that cannot match, which is nearly all of its work."""

from __future__ import annotations

import re
from itertools import pairwise

import queries
from ledger.engine.session import Session
from ledger.reports.transcripts.patterns import ANY_CASE, Sought

UNFOLLOWED = re.compile(r"[(\[{]|\\[xpPQ0-9]")
WORD = re.compile(r"(?=\w*[A-Za-z])\w{4,}")
"""No reader of logs adds so long a word to a step, and no JSON writer escapes its letters."""
STORED = "decode(raw, 'ignore')"
UNSCORED_LOGS = """
    select 1 from step_logs left join scored_attempts using (round_id, lane_id, task_id)
    where attempt_id is null limit 1
"""


def skimming(session: Session, sought: Sought) -> Session:
    """A session in which this search finds the same steps."""
    bare = sought.pattern.removeprefix(ANY_CASE)
    if all(branches := needed_words(bare)):
        holds = "contains({}, '{}')" if bare == sought.pattern else "regexp_matches({}, '(?i){}')"
        may_match = " or ".join(
            " and ".join(holds.format(STORED, word) for word in words) for words in branches
        )
        is_known = "source_seq in (select source_seq from called_documents)"
        session = session.narrowed("packed_steps", f"not {is_known} or {may_match}")
        # An event that names no tool is called by its activity, which its line need not hold.
        activities = re.findall(r"'(\w+)'", queries.catalog()["streamed_steps"].select)
        if any(word.lower() in " ".join(activities) for words in branches for word in words):
            may_match += " or kind in ('stream_event', 'tool_call')"
        session = session.narrowed("written_lines", may_match, is_kept=True)
        session.make(
            "written_lines", "step_logs", "scored_attempts", "ruled_outcomes", "event_types"
        )
    if session.tuples(UNSCORED_LOGS):
        return session
    # Telling runs with no result apart takes every line of every log, and there are none.
    nobody = "select *, attempt_id as first_id from scored_attempts where false"
    return session.replaced("unscored_attempts", nobody)


def needed_words(pattern: str) -> list[list[str]]:
    """For each alternative, words that every match of it holds. None, if that is hard to tell."""
    tokens = re.findall(r"(?s)\\?.", pattern)
    if any(map(UNFOLLOWED.fullmatch, tokens)):
        return [[]]
    certain = "".join(
        token if re.fullmatch("[A-Za-z0-9|]", token) and after not in ("*", "?") else " "
        for token, after in pairwise([*tokens, ""])
    )
    return [sorted(WORD.findall(each), key=len, reverse=True)[:2] for each in certain.split("|")]
