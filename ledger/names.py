"""Check a name that the user typed against what the ledger holds."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from ledger.errors import NotFoundError

LISTED = 12


def require(name: str, known: Collection[str], what: str, where: str = "The ledger") -> None:
    if name in known:
        return
    names = sorted(filter(None, known))
    close = [each for each in names if each.startswith(name)] or get_close_matches(name, names)
    if close:
        hint = f"Did you mean {' or '.join(close[:3])}?"
    else:
        more = ", ..." if len(names) > LISTED else ""
        hint = f"It has: {', '.join(names[:LISTED]) or 'none'}{more}."
    raise NotFoundError(f"{where} has no {what} {name!r}. {hint}")


def matching(patterns: Sequence[str], known: list[str], what: str) -> list[str]:
    """Every pattern must match something, so that a typo cannot quietly change a result."""
    found = set() if patterns else set(known)
    for pattern in patterns:
        hits = {pattern} if pattern in known else {n for n in known if fnmatchcase(n, pattern)}
        if not hits:
            require(pattern, known, what)
        found |= hits
    return sorted(found)
