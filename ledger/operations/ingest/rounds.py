"""Settle which round each source joins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ingest.parsing import parse_time
from ingest.source import Refusal, Source
from ledger.operations.ingest.holdings import Holdings


def in_its_round(source: Source, holdings: Holdings) -> Source:
    """A ledger that holds the round under the name that an earlier release derived keeps it."""
    if source.former_round_id and holdings.sources[source.former_round_id]:
        return replace(source, round_id=source.former_round_id)
    return source


def without_namesakes(
    sources: Sequence[Source], holdings: Holdings, refusals: list[Refusal]
) -> list[Source]:
    """Leave out each round whose id belongs to a round created at another time."""
    known: dict[str | None, str] = {}
    namesakes: dict[tuple[str | None, str], Source] = {}
    for source in sources:
        if source.created_at:
            if source.round_id not in known:
                held = holdings.created_at(source.round_id)
                known[source.round_id] = held or source.created_at
            if parse_time(source.created_at) != parse_time(known[source.round_id]):
                namesakes.setdefault((source.round_id, source.created_at), source)
    for (round_id, created_at), source in namesakes.items():
        cause = (
            f"belongs to a round {round_id} created at {created_at}, but the round with that "
            f"id was created at {known[round_id]}. Give it a new id with --round"
        )
        refusals.append(Refusal(source.origin, cause))
    # A file with no date could belong to either round.
    unclear = {(round_id, None) for round_id, _ in namesakes}
    left_out = namesakes.keys() | unclear
    return [source for source in sources if (source.round_id, source.created_at) not in left_out]
