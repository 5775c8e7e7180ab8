"""What a search looks for."""

from __future__ import annotations

import re
from dataclasses import dataclass

import re2

from ledger.errors import UsageError
from queries.literals import literal

AMONG = ("all", "commands", "output", "words", "prompts", "message", "thought", "call", "result")
"""The last four are the kinds in `steps`."""
LONGEST = 1000
ANY_CASE = "(?i)"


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
            cause = (
                error.args[0].decode().partition(": ")[0]
                if isinstance(error, re2.error)
                else "it is not UTF-8"
            )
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
