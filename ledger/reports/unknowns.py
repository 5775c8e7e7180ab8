"""Put the number of unknown values beside the figure that lacks them."""

from __future__ import annotations

from ledger.reports.page import Figure, shown


def with_unknown(figure: Figure | float | None, count: int | None) -> Figure | float | None:
    """A figure that is wholly unknown stays a dash."""
    if figure is None or not count:
        return figure
    return Figure(f"{shown(figure)}, {count:,} unknown")
