"""Three invented repositories and ten tasks on them. None of this code exists."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True)
class Repo:
    repo_id: str
    ecosystem: str
    test_command: str
    decoys: tuple[str, ...]
    """Files that look relevant and are in no answer key."""

    @property
    def commit(self) -> str:
        return invented_commit(self.repo_id)


@dataclass(frozen=True)
class Task:
    task_id: str
    mode: str
    repo: Repo
    prompt: str
    symbol: str
    key_files: tuple[str, ...]
    """What a right answer names. A patch changes the first."""
    answer: str

    @property
    def is_patch(self) -> bool:
        return self.mode == "patch"

    @property
    def payload_id(self) -> str:
        return f"{self.task_id.replace('_', '-')}-v1"


def invented_commit(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:40]


TIDEBOOK = Repo(
    "tidebook", "python", "pytest -q", ("tidebook/cli.py", "tidebook/units.py", "tidebook/plot.py")
)
PARCELQ = Repo(
    "parcelq", "typescript", "npm test", ("src/log.ts", "src/config.ts", "src/metrics.ts")
)
KILNLOG = Repo("kilnlog", "rust", "cargo test", ("src/main.rs", "src/error.rs", "src/clock.rs"))
REPOS = (TIDEBOOK, PARCELQ, KILNLOG)

TASKS = (
    Task(
        "map_forecast",
        "audit",
        TIDEBOOK,
        prompt="Map the modules between a station id and its forecast.",
        symbol="forecast",
        key_files=("tidebook/stations.py", "tidebook/harmonics.py"),
        answer="Stations hold constants; harmonics sums them.",
    ),
    Task(
        "find_backoff",
        "localize",
        PARCELQ,
        prompt="Find where the wait before a second delivery is decided.",
        symbol="nextDelay",
        key_files=("src/retry.ts", "src/worker.ts"),
        answer="The worker asks nextDelay after a failure.",
    ),
    Task(
        "lost_reading",
        "diagnose",
        KILNLOG,
        prompt="The last reading of a firing is sometimes missing. Why?",
        symbol="rotate",
        key_files=("src/segment.rs", "src/writer.rs"),
        answer="rotate swaps files before the flush.",
    ),
    Task(
        "fix_midnight",
        "patch",
        TIDEBOOK,
        prompt="A high tide at midnight is listed on two days. Fix it.",
        symbol="day_window",
        key_files=("tidebook/tables.py", "tests/test_tables.py"),
        answer="day_window must exclude its end.",
    ),
    Task(
        "add_pause",
        "patch",
        PARCELQ,
        prompt="Let a caller pause the queue without losing parcels.",
        symbol="dispatch",
        key_files=("src/queue.ts", "test/queue.test.ts"),
        answer="dispatch returns early while paused.",
    ),
    Task(
        "check_retention",
        "docs",
        KILNLOG,
        prompt="Is the guide right about how long logs are kept?",
        symbol="prune",
        key_files=("docs/retention.md", "src/prune.rs"),
        answer="The guide counts days; prune counts files.",
    ),
    Task(
        "explain_cache",
        "explain",
        TIDEBOOK,
        prompt="Explain when a saved forecast is computed afresh.",
        symbol="is_stale",
        key_files=("tidebook/cache.py", "tidebook/stations.py"),
        answer="A newer station survey makes it stale.",
    ),
    Task(
        "plan_priorities",
        "plan",
        PARCELQ,
        prompt="Plan express parcels that overtake ordinary ones.",
        symbol="takeNext",
        key_files=("src/queue.ts", "src/store.ts"),
        answer="takeNext and the stored order both change.",
    ),
    Task(
        "review_checksum",
        "review",
        KILNLOG,
        prompt="Review the latest change to record checksums.",
        symbol="verify_frame",
        key_files=("src/frame.rs", "tests/frame.rs"),
        answer="The length field is no longer covered.",
    ),
    Task(
        "plan_depots",
        "plan",
        PARCELQ,
        prompt="Plan one worker pool for each depot.",
        symbol="spawnPool",
        key_files=("src/pool.ts", "src/worker.ts"),
        answer="spawnPool must stop sharing its counter.",
    ),
)
