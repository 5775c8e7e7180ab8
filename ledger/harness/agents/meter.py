"""Follow an agent's logs as they grow: what it has spent, and what it did last.

The ledger's views give the figures for reports. These are needed sooner, to keep a budget.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from ingest import files
from ingest.agent_logs import Header
from ingest.formats import FORMATS
from ingest.formats.transcripts import header_of
from ingest.logged import CallSeen, Logged, RunSeen, UsageSeen
from ingest.source import Piece, UnusableError

Amount = TypeVar("Amount", int, float)
PriceOf = Callable[[str], Mapping[str, float] | None]
"""A model's row of the view `model_prices`."""


@dataclass(frozen=True)
class Spend:
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None

    @property
    def tokens(self) -> int:
        return (self.input_tokens or 0) + (self.output_tokens or 0)


@dataclass
class Log:
    read_bytes: int = 0
    header: Header | None = None
    run_key: str | None = None
    model: str | None = None


@dataclass
class Meter:
    price_of: PriceOf
    asked_model: str | None = None
    activity: str | None = None
    active_at: float | None = None
    """When a log last grew, in seconds since 1970."""
    _logs: dict[Path, Log] = field(default_factory=lambda: defaultdict(Log))
    _requests: dict[str, UsageSeen] = field(default_factory=dict)
    _totals: dict[str, list[UsageSeen]] = field(default_factory=dict)
    """The latest running total of each session, in a part for each model."""

    @property
    def model(self) -> str | None:
        """As the main agent's log names it, which is more exact than `sonnet`."""
        main = (log for log in self._logs.values() if log.header and not log.header.is_subagent)
        return next((log.model for log in main if log.model), self.asked_model)

    @property
    def has_begun(self) -> bool:
        """Some log is in an agent's format."""
        return any(log.header for log in self._logs.values())

    def read(self, paths: Iterable[Path]) -> None:
        for path in paths:
            try:
                self._read_on(path, self._logs[path])
            except (OSError, UnusableError):
                continue  # An agent may remove its own logs.

    def spend(self) -> Spend:
        """Requests and running totals tell of the same tokens, and either may lag."""
        totals = [self._priced(parts) for parts in self._totals.values()]
        requests = [self._priced([request]) for request in self._requests.values()]
        accounts = added(totals), added(requests)
        fullest = max(accounts, key=lambda account: account.tokens)
        cost = accounts[0].cost_usd if fullest.cost_usd is None else fullest.cost_usd
        return Spend(fullest.input_tokens, fullest.output_tokens, cost)

    def _read_on(self, path: Path, log: Log) -> None:
        if not (status := path.stat()).st_size > log.read_bytes:
            return
        self.active_at = max(self.active_at or 0, status.st_mtime)
        log.header = log.header or header_of(files.head(path))
        with path.open("rb") as file:
            if log.header is None:
                file.seek(max(0, status.st_size - 1000))
                last = file.read().decode(errors="replace").strip().rpartition("\n")[2]
                self.activity = last or self.activity
                return
            log.model = log.model or log.header.model
            piece = Piece(log.header.reader, "", {"lane_id": "-", **log.header.labels}, b"", None)
            file.seek(log.read_bytes)
            for line in file:
                # A line that is still being written reads as nothing, and is read again.
                log.read_bytes += len(line) if line.endswith(b"\n") else 0
                found = FORMATS[piece.reader].module.read(line, piece)
                self._note([event for _, event in found if isinstance(event, Logged)], log)

    def _note(self, events: list[Logged], log: Log) -> None:
        total = []
        for event in events:
            log.run_key = event.run_key or log.run_key
            if isinstance(event, RunSeen):
                log.model = event.model or log.model
            elif isinstance(event, CallSeen) and event.tool:
                self.activity = event.command or " ".join([event.tool, *(event.files or ())])
            elif isinstance(event, UsageSeen):
                usage = event.model_copy(update={"model": event.model or log.model})
                if not event.event_id:
                    total.append(usage)
                elif size_of([usage]) > size_of([self._requests.get(event.event_id)]):
                    self._requests[event.event_id] = usage
        if total and size_of(total) >= size_of(self._totals.get(log.run_key or "", [])):
            self._totals[log.run_key or ""] = total

    def _priced(self, parts: list[UsageSeen]) -> Spend:
        """A cost that the log states covers all the parts of its total."""
        costs = [part.cost_usd for part in parts if part.cost_usd is not None]
        return Spend(
            known_sum(part.input_tokens for part in parts),
            known_sum(part.output_tokens for part in parts),
            known_sum(costs or map(self._estimate, parts)),
        )

    def _estimate(self, usage: UsageSeen) -> float | None:
        model = usage.model or self.model
        if not (price := model and self.price_of(model)):
            return None
        cached, written = usage.cached_input_tokens or 0, usage.cache_write_tokens or 0
        return (
            ((usage.input_tokens or 0) - cached - written) * price["input_usd"]
            + cached * price["cached_input_usd"]
            + written * price["cache_write_usd"]
            + (usage.output_tokens or 0) * price["output_usd"]
        ) / 1e6


def size_of(parts: Iterable[UsageSeen | None]) -> int:
    return sum((part.input_tokens or 0) + (part.output_tokens or 0) for part in parts if part)


def added(spends: list[Spend]) -> Spend:
    return Spend(
        known_sum(spend.input_tokens for spend in spends),
        known_sum(spend.output_tokens for spend in spends),
        known_sum(spend.cost_usd for spend in spends),
    )


def known_sum(amounts: Iterable[Amount | None]) -> Amount | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known) if known else None
