"""What a Harbor job says that its trials add up to."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ingest.files import first_look
from ingest.formats.harbor.setups import Json
from ingest.parsing import object_at, objects_at
from ingest.source import Totals


def group_of(result: Json) -> str:
    """A job has figures for each agent, model and dataset, under this name."""
    info = object_at(result, "agent_info")
    model = object_at(info, "model_info").get("name")
    return "__".join(
        map(str, filter(None, (info.get("name"), model, result.get("source") or "adhoc")))
    )


def totals_in(path: Path, score_name: str | None) -> dict[str, Totals]:
    """For each group. Tokens are of the whole job, so they serve only a lone group."""
    job = first_look(path)
    stats = object_at(job, "stats")
    groups = object_at(stats, "evals")
    whole = {
        "attempt_count": job.get("n_total_trials"),
        "input_tokens": stats.get("n_input_tokens"),
        "output_tokens": stats.get("n_output_tokens"),
        "cost_usd": stats.get("cost_usd"),
    }
    # An adapter that knows no input puts its grand total under output.
    if not whole["input_tokens"]:
        del whole["output_tokens"]
    stated: Json = {key: value for key, value in whole.items() if is_number(value) and value}
    return {
        name: Totals(
            str(path) if len(groups) == 1 else f"{path} ({name})",
            mean_score=mean_in(object_at(groups, name), score_name),
            **(
                stated if len(groups) == 1 else {"attempt_count": count_in(object_at(groups, name))}
            ),
        )
        for name in groups
    }


def count_in(group: Json) -> int | None:
    """Each trial is listed under its reward, under its exception, or both."""
    by_reward = [object_at(each) for each in object_at(group, "reward_stats").values()]
    listings = (*by_reward, object_at(group, "exception_stats"))
    names = [names for each in listings for names in each.values() if isinstance(names, list)]
    return len({str(name) for each in names for name in each}) or None


def mean_in(group: Json, score_name: str | None) -> float | None:
    """With several rewards, each figure has its reward's name, and the first metric is the mean."""
    metrics = objects_at(group, "metrics")
    values = [each.get("mean") for each in metrics]
    values += [each.get(score_name or "reward") for each in metrics[:1]]
    return next(filter(is_number, values), None)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e15
