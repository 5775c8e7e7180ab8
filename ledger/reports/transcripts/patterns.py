"""What a search looks for, and how to pass over most stored lines without parsing them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

import re2

from ledger.errors import UsageError
from queries.literals import literal

AMONG = ("all", "commands", "output", "words", "prompts", "message", "thought", "call", "result")
"""The last four are the kinds in `steps`."""
LONGEST = 1000
ANY_CASE = "(?i)"
UNFOLLOWED = re.compile(r"[(\[{]|\\[xpPQ0-9]")
WORD = re.compile(r"(?=\w*[A-Za-z])\w{4,}")
"""No view adds so long a word to a step, and no JSON writer spells its letters as escapes."""


@dataclass(frozen=True)
class Sought:
    pattern: str
    """In RE2's syntax, which takes linear time. `^` and `$` match at each line."""
    among: str = "all"

    @classmethod
    def of(cls, typed: str, among: str, ignore_case: bool, is_fixed: bool) -> Sought:
        if among not in AMONG:
            raise UsageError(f"--in must be one of: {', '.join(AMONG)}.")
        if not typed.strip() or len(typed) > LONGEST:
            raise UsageError(f"A pattern needs 1 to {LONGEST:,} characters, not only spaces.")
        escaped = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", typed) if is_fixed else typed
        sought = cls(ANY_CASE * ignore_case + escaped, among)
        try:
            matches_nothing = sought.span("") is not None
        except (re2.error, UnicodeError) as error:
            cause = error.args[0].decode() if isinstance(error, re2.error) else "it is not UTF-8"
            raise UsageError(
                f"The pattern is no regular expression: {cause}. --fixed takes it as plain text."
            ) from error
        if matches_nothing and sought.span("x") == (0, 0):
            raise UsageError("The pattern matches every step, since it allows an empty match.")
        return sought

    def span(self, text: str) -> tuple[int, int] | None:
        """Of the first match."""
        quiet = re2.Options()
        quiet.log_errors = False
        found = re2.search(f"(?m){self.pattern}", text, quiet)
        return found.span() if found else None

    @property
    def is_match(self) -> str:
        """SQL on a row of `searched_steps`."""
        is_among = f"{literal(self.among)} in ('all', among, kind)"
        return f"{is_among} and regexp_matches(searched, {literal('(?m)' + self.pattern)})"

    def may_match(self, stored: str) -> str | None:
        """SQL that is true of every stored text that gives a matching step, and of few others."""
        bare = self.pattern.removeprefix(ANY_CASE)
        holds = "contains({}, '{}')" if bare == self.pattern else "regexp_matches({}, '(?i){}')"
        branches = needed_words(bare)
        each = (" and ".join(holds.format(stored, word) for word in words) for words in branches)
        return f"({' or '.join(each)})" if all(branches) else None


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
