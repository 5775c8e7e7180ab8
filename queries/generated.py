"""The views that follow from something else: the formats, the metrics, and the files of flags."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ingest.formats import FORMATS
from queries.literals import table_of
from queries.metrics import METRICS
from queries.view import View

SPAWNS = (
    ("paired_spawns", "paired_calls", ("log_entries", "spawn_entries")),
    ("logged_spawns", "logged_calls", ("paired_calls", "paired_spawns")),
)
"""Each is another view's query over few rows: its name, that view, and what it reads instead."""


def views(written: Sequence[View]) -> Iterator[View]:
    traits = [
        {"reader": each.name, **{k: v for k, v in vars(each).items() if isinstance(v, bool)}}
        for each in FORMATS.values()
    ]
    header = "What sort of files does each reader read?\nOne row per (reader)."
    yield View("reader_traits", "base", header, table_of(traits))

    logs = [
        {"log_format": log, "distance": distance, "shares_ids": each.shares_ids}
        for each in FORMATS.values()
        for log, distance in each.logs.items()
    ]
    header = "How far is each kind of log from the agent's own output?\nOne row per (log_format)."
    yield View("log_formats", "activity", header, table_of(logs))

    selects = {view.name: view.select for view in written}
    for name, like, (old, new) in SPAWNS:
        header = f"What does `{like}` hold of the calls of `spawn_entries`?\nOne row per (seq)."
        yield View(name, "activity", header, selects[like].replace(f"from {old}", f"from {new}"))

    names = [
        {"metric": name, "higher_is_better": metric.higher_is_better, "is_share": metric.is_share}
        for metric in METRICS.values()
        for name in filter(None, (metric.name, metric.alias))
    ]
    header = "Which names stand for a metric?\nOne row per (metric)."
    yield View("metric_names", "compare", header, table_of(names))

    header = "Which values need no scorer?\nOne row per (round_id, lane_id, task_id, metric)."
    yield View("recorded_metrics", "compare", header, recorded(METRICS))

    header = "Which steps do the lines of transcripts hold?\nOne row per (seq, part_no).\nLarge."
    yield View("transcribed_steps", "steps", header, transcribed())

    detectors = [view.behaviour for view in written if view.behaviour]
    header = "Which behaviours come with Roundledger?\nOne row per (behaviour)."
    yield View("behaviour_names", "behaviours", header, table_of(detectors))
    header = "What do their detectors find?\nOne row per (attempt_id, behaviour)."
    found = "\nunion all\n".join(
        "select attempt_id, '{behaviour}' as behaviour, step_no from {behaviour}".format(**each)
        for each in detectors
    )
    yield View("detected_behaviours", "behaviours", header, found)

    flags = [view for view in written if view.severity]
    header = "What do the fairness flags find?\nOne row per finding."
    yield View("raised_fairness_flags", "audit", header, union(f for f in flags if f.fairness))
    header = "What do the flags find?\nOne row per finding."
    yield View("raised_flags", "audit", header, union(flags))


def recorded(names: Iterable[str]) -> str:
    """The values of those of these metrics that need no scorer."""
    branches = [
        f"select round_id, lane_id, task_id, '{name}' as metric, cast({name} as double) as amount "
        f"from {view} where {name} is not null"
        for name in sorted(names)
        if (view := METRICS[name].view)
    ]
    nothing = "round_id, lane_id, task_id, scorer as metric, score as amount"
    return "\nunion all\n".join(branches) or f"select {nothing} from outcomes where false"


def transcribed() -> str:
    """Each format's own queries, on the lines of its own files."""
    branches = [
        f"select * from (with own_lines as (select * from step_texts where reader = '{each.name}')"
        f",\n{path.read_text('utf-8').partition(chr(10) + 'with ')[2]}) as found"
        for each in FORMATS.values()
        if each.is_transcript
        for path in sorted(each.folder.glob("*steps.sql"))
    ]
    return "\nunion all\n".join(branches)


def union(flags: Iterable[View]) -> str:
    return "\nunion all\n".join(
        f"select round_id, cast(lane_id as varchar) as lane_id, "
        f"cast(task_id as varchar) as task_id, '{flag.name}' as flag, detail, source_path, "
        f"line_no, '{flag.severity}' as severity from {flag.name}"
        for flag in flags
    )
