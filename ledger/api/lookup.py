"""Check a name that the user typed against what the ledger holds."""

from __future__ import annotations

from collections.abc import Collection
from difflib import get_close_matches

from ledger.engine.choice import Engine, on_duckdb
from ledger.engine.session import Session, literal
from ledger.errors import NotFoundError
from ledger.store.snapshot import Snapshot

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


def round_session(
    snapshot: Snapshot,
    round_id: str,
    as_of: int | str | None = None,
    *,
    or_retracted: bool = False,
    engine: Engine = on_duckdb,
) -> Session:
    """A session that reads one round, which exists."""
    session = engine(snapshot, as_of, round_id)
    if not session.tuples(f"select seq from sources where round_id = {literal(round_id)} limit 1"):
        where = "The ledger" if as_of is None else f"As of commit {as_of}, the ledger"
        require(
            round_id, engine(snapshot, as_of, None).values("round_id", "sources"), "round", where
        )
    if not or_retracted and (reason := retraction(session)):
        raise NotFoundError(
            f"Round {round_id} is retracted: {reason}. `roundledger restore` brings it back, "
            "and --as-of shows it as it was."
        )
    return session


def retraction(session: Session) -> str | None:
    """Why the session's round is retracted."""
    reasons = session.values("reason", "corrections where correction = 'retract' and is_in_force")
    return next(iter(reasons), None)
