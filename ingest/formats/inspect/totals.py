"""What a log says that its samples add up to."""

from __future__ import annotations

from ingest.agent_logs import total
from ingest.formats.inspect.activity import usage
from ingest.formats.inspect.contents import Json
from ingest.formats.inspect.samples import epochs_of, stopped_early
from ingest.formats.inspect.scores import MEANS, Scoring, as_number
from ingest.parsing import object_at
from ingest.source import Totals


def totals_of(origin: str, scoring: Scoring) -> Totals | None:
    """None for a run that failed or has not ended."""
    header = scoring.header
    if not (results := object_at(header, "results")):
        return None
    planned = whole([results], "total_samples")
    mean, method = stated_score(scoring)
    spent = usage(object_at(header, "stats"))
    return Totals(
        origin,
        attempt_count=planned and planned - len(stopped_early(header)),
        mean_score=mean,
        input_tokens=whole(spent, "input_tokens"),
        output_tokens=whole(spent, "output_tokens"),
        cost_usd=total(spent, "cost_usd"),
        method=method,
    )


def stated_score(scoring: Scoring) -> tuple[float | None, str | None]:
    """The figure that Inspect shows for this score, and what it is if not a plain mean."""
    headline = object_at(scoring.header, "results", "headline")
    results = sorted(scoring.results(), key=lambda r: r.get("reducer") != headline.get("reducer"))
    metrics = object_at(results[0], "metrics") if results else {}
    preferred = (str(headline.get("metric")), *MEANS, *metrics)
    name = next((name for name in preferred if name in metrics), "")
    if (value := as_number(object_at(metrics, name).get("value"))) is None:
        return None, None
    epochs = epochs_of(scoring.header)
    if name not in MEANS:
        return value, f"its metric {name}"
    if (reducer := results[0].get("reducer") or "mean") != "mean":
        return value, f"the {reducer} of each sample's {epochs} epochs"
    scored = results[0].get("scored_samples")
    is_uneven = epochs > 1 and len(scoring.values) / epochs != scored
    return value, "a mean that weighs samples, not attempts, equally" if is_uneven else None


def whole(records: list[Json], key: str) -> int | None:
    count = as_number(total(records, key))
    return None if count is None else int(count)
