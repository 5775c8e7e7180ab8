"""What we are measured against. Each runs as its own process: `baselines.py NAME ARGUMENT...`."""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

VOCABULARY = {
    *("lane_assigned", "m1nd_call", "shell_command", "file_read", "test_run"),
    *("patch_write", "recovery_step", "finding", "handoff"),
}


def bare_copy(rounds, out):
    """DuckDB copies the streams to Parquet, with no hashing, validation or sync."""
    import duckdb

    streams = f"{rounds}/*/event-streams/*.jsonl"
    duckdb.execute(f"copy (from read_ndjson('{streams}')) to '{out}' (compression zstd)")


def bare_log_copy(logs, out):
    """The same for transcripts, whose lines have no one shape."""
    import duckdb

    duckdb.execute(f"copy (from read_ndjson_objects('{logs}')) to '{out}' (compression zstd)")


def dlt_load(rounds, out):
    """dlt loads the streams into DuckDB, with its default settings."""
    import dlt

    def events():
        for path in sorted(Path(rounds).glob("*/event-streams/*.jsonl")):
            yield [json.loads(line) for line in path.open("rb")]

    destination = dlt.destinations.duckdb(f"{out}/events.duckdb")
    dlt.pipeline("bench", pipelines_dir=out, destination=destination).run(
        events(), table_name="events"
    )


def plain_report(rounds):
    """A script scores the folders: the main per-arm figures, with only the standard library."""
    rows = []
    for folder in sorted(Path(rounds).iterdir()):
        arms, judged = defaultdict(list), defaultdict(list)
        for path in sorted(folder.glob("lane-results/*.json")):
            result = json.loads(path.read_bytes())
            lane = lane_figures(result, folder / f"event-streams/{path.stem}.jsonl")
            arms[result["arm"]].append(lane)
            for verdict in result.get("adjudications", []):
                judged[verdict["primary_lane_id"]].append(
                    sum(verdict["adjudicated_scores"].values())
                )
        for arm, lanes in arms.items():
            scores = [score for lane in lanes for score in judged[lane["lane_id"]]]
            rows.append(
                {
                    "round_id": folder.name,
                    "arm": arm,
                    "median_run_score": median(lane["run_score"] for lane in lanes),
                    "median_agent_event_count": median(lane["events"]["agent"] for lane in lanes),
                    "mean_score": round(sum(scores) / len(scores), 4) if scores else None,
                }
            )
    json.dump(rows, sys.stdout)


def lane_figures(result, stream):
    events = Counter()
    for line in stream.open(encoding="utf-8"):
        event = json.loads(line)
        is_valid = event.get("schema") == "m1nd-real-world-agent-event-v0"
        events[
            event.get("event_source")
            if is_valid and event.get("event_type") in VOCABULARY
            else None
        ] += 1
    run_score = sum(sum(task["scores"].values()) for task in result["task_results"])
    return {"lane_id": result["lane_id"], "run_score": run_score, "events": events}


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
