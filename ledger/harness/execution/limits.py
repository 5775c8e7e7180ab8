"""How long and how often an agent may try. The fields are the commands' flags."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf

from ledger.errors import UsageError

RETRIES = 3
BACK_OFF_SECONDS = 5.0


@dataclass(frozen=True)
class Limits:
    timeout: float
    retries: int = RETRIES
    back_off: float = BACK_OFF_SECONDS
    """Before the first retry. It doubles with each."""
    retry_failed: bool = False
    lane_budget: float | None = None

    def __post_init__(self) -> None:
        if not (self.retries >= 0 and 0 <= self.back_off < inf):
            raise UsageError("--retries and --back-off should be 0 or more.")
        if self.lane_budget is not None and not 0 < self.lane_budget < inf:
            raise UsageError("--lane-budget should be a number of dollars above 0.")
