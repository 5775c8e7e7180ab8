"""Mask unmistakable credentials, because a ledger cannot forget what it has stored.

Nearly all content holds none, so the work has two steps. A *screen* runs over every byte in
RE2, which neither copies the content nor holds the GIL. Only content that fails the screen meets
Python's `re`, which has the lookarounds needed to cut out exactly the secret.
"""

import re
from functools import cache
from typing import Any

import re2

from ingest.credentials import LINE_BREAK, RULES, Rule

__all__ = ["mask"]

_SCREEN = "|".join(f"(?:{rule.screen})" for rule in RULES)


def mask(content: bytes) -> tuple[bytes, int]:
    """Return the content with each credential replaced by `[masked:<kind>]`, and their count.

    JSON stays valid, every line keeps its number, and masking again changes nothing.
    Content without credentials comes back as the same object.
    """
    if not _screen(_SCREEN).search(content):
        return content, 0
    total = 0
    for rule in RULES:
        if _screen(rule.screen).search(content):
            content, count = _apply(rule, content)
            total += count
    return content, total


@cache
def _screen(pattern: str) -> Any:
    """RE2 passes over clean bytes some forty times as fast as `re`, and lets other threads run."""
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    return re2.compile(pattern.encode(), options)


def _apply(rule: Rule, content: bytes) -> tuple[bytes, int]:
    """Replace each secret with a marker and the line breaks that it held."""
    marker = f"[masked:{rule.kind}]".encode()
    pieces: list[bytes | memoryview] = []
    whole = memoryview(content)
    position = count = 0
    for match in re.finditer(rule.pattern.encode(), content):
        line_breaks = re.findall(LINE_BREAK.encode(), match["secret"])
        pieces += [whole[position : match.start("secret")], marker, *line_breaks]
        position = match.end("secret")
        count += b"[masked:" not in match["secret"]  # Else an earlier rule has counted it.
    return (b"".join([*pieces, whole[position:]]) if pieces else content), count
