"""The ledger's prices, for agents whose logs give only tokens."""

from __future__ import annotations

from functools import cache
from threading import Lock
from typing import Any

from ledger.harness.agents.meter import PriceOf
from ledger.store.location import LOG, Location
from queries.literals import table_of


def prices_in(ledger: Location) -> PriceOf:
    """The ledger is opened only if a price is asked for."""
    one_at_a_time = Lock()

    @cache
    def price_of(model: str) -> dict[str, Any] | None:
        from ledger.engine.opening import open_session
        from ledger.store.snapshot import Snapshot

        with one_at_a_time:
            if not ledger.names(LOG):
                return None
            session = open_session(Snapshot(ledger))
            asking = session.replaced("usage_statements", table_of([{"model": model}]))
            return next(iter(asking.rows("select * from model_prices")), None)

    return price_of
