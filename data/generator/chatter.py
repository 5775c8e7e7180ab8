"""Varied, plausible browsing, which fills a stream to the length that a benchmark asks for."""

from itertools import permutations
from random import Random

from data.generator.model import Attempt
from data.generator.plan import Json

_VERBS = ("Read", "Traced", "Skimmed", "Compared", "Followed", "Checked", "Listed", "Revisited")
_SUBJECTS = (
    "the callers",
    "the error paths",
    "the early returns",
    "the default arguments",
    "the fixtures",
    "the imports",
    "the boundary cases",
    "the shared state",
    "the log messages",
)
_OBSERVATIONS = (
    "Line {line} guards against an empty input, but {count} other branches do not.",
    "The comment at line {line} describes behaviour that changed in {commit:07x}.",
    "There are {count} uses, and only the one at line {line} passes its own options.",
    "Nothing before line {line} changes the value, so the cause lies further down.",
    "The tests reach line {line} in {count} cases and never with a failing input.",
    "Commit {commit:07x} moved this block; the order of its {count} steps is the same.",
    "A helper at line {line} repeats this logic with a slightly different limit.",
    "The result is kept between calls, which may explain what line {line} sees.",
    "Errors raised near line {line} are caught {count} frames up and only logged.",
    "This looks unrelated: line {line} runs once at start-up and touches no input.",
)
_NOTES = [" ".join(chosen) for size in (1, 2, 3) for chosen in permutations(_OBSERVATIONS, size)]
_TOOLS = ("search", "impact", "trace", "view", "audit")


class Chatter:
    """Steps that stay consistent with an attempt: its files, and the tool only if it has it."""

    def __init__(self, rng: Random, attempt: Attempt) -> None:
        self._rng = rng
        self._symbol = attempt.task.symbol
        self._paths = attempt.found_files + attempt.irrelevant_files
        search = "m1nd_call" if attempt.uses_tool else "shell_command"
        self._event_types = ("file_read", "file_read", "shell_command", search, "finding")

    def step(self, workspace: str) -> tuple[str, Json]:
        """An event type and its fields."""
        event_type, path = self._rng.choice(self._event_types), self._rng.choice(self._paths)
        fields = {"files": [f"{workspace}/{path}"], **self.remark()}
        if event_type == "m1nd_call":
            fields["m1nd_tool"] = self._rng.choice(_TOOLS)
        elif event_type == "shell_command":
            fields |= {"command": f"rg -n {self._symbol} {path}", "exit_code": 0}
        return event_type, fields

    def remark(self) -> Json:
        """A `summary` and `notes`."""
        verb, subject = self._rng.choice(_VERBS), self._rng.choice(_SUBJECTS)
        notes, bits = self._rng.choice(_NOTES), self._rng.getrandbits(28)
        return {
            "summary": f"{verb} {subject} of {self._symbol}.",
            "notes": notes.format(line=1 + bits % 900, count=2 + bits % 11, commit=bits),
        }
