"""A battery: the fixtures, arms, tasks and answer keys of a round, read from a TOML file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, JsonValue, PrivateAttr

from ingest.fields import Name, Scorer
from ingest.formats.protocol.folders import JUDGE_ARM
from ingest.formats.protocol.plans import STOCK_DIMENSIONS
from ingest.validation import shown, suggestion
from ledger.bundled import bundled
from ledger.errors import LedgerError, NotFoundError
from ledger.harness.agents.choice import as_agent
from ledger.harness.agents.settings import Agent
from ledger.harness.fields import Commit, File, Id, Location, RepoPath, Table
from ledger.harness.toml import read_toml

FILE_NAME = "battery.toml"
JUDGE_PREFIX = "judge"


class Fixture(Table):
    repo_id: Id
    url: Location
    commit: Commit | None = None
    ecosystem: str = ""
    why: str = ""


class Arm(Agent):
    name: Id
    lane_prefix: Id | None = None
    rule: str = ""
    uses_tool: bool = False

    @property
    def prefix(self) -> str:
        return self.lane_prefix or self.name


class Comparison(Table):
    arm: Name
    baseline: Name
    metric: Name | None = None
    scorer: Scorer | None = None


class ExpectedFinding(Table):
    id: Id
    match_terms: Annotated[list[Annotated[list[Name], Field(min_length=1)]], Field(min_length=1)]


class AnswerKey(Table):
    expected_files: list[RepoPath] = Field(default=[])
    expected_points: list[str] = Field(default=[])
    expected_symbols: list[str] = Field(default=[])
    expected_findings: list[ExpectedFinding] = Field(default=[])


class SeededFile(Table):
    source: File
    path: RepoPath


class Check(Table):
    script: File
    timeout_seconds: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 300


class Task(Table):
    task_id: Id
    repo_id: Id
    mode: Literal["audit", "localize", "explain", "diagnose", "plan", "patch", "review", "docs"]
    title: Name
    prompt: Name
    expected_evidence: list[str] = Field(default=[])
    requires_code_change: bool = False
    payload_id: Name | None = None
    payload: dict[str, JsonValue] = Field(default={})
    payload_files: list[File] = Field(default=[])
    answer_key: AnswerKey = AnswerKey()
    seeded_files: list[SeededFile] = Field(default=[])
    check: Check | None = None


class Battery(Table):
    name: Id
    synthetic: bool = False
    tool: Name | None = None
    lanes_per_arm: Annotated[int, Field(ge=1, le=1000)] = 3
    judges: Annotated[int, Field(ge=0, le=1000)] = 1
    dimensions: list[Id] = Field(default=list(STOCK_DIMENSIONS), min_length=1)
    judge: Agent = Agent()
    primary_comparison: Comparison | None = None
    fixtures: Annotated[list[Fixture], Field(min_length=1)]
    arms: Annotated[list[Arm], Field(min_length=1)]
    tasks: Annotated[list[Task], Field(min_length=1)]
    _path: Path = PrivateAttr()

    @property
    def path(self) -> Path:
        return self._path

    @property
    def agents(self) -> dict[str, Agent]:
        """By arm, with the judges'."""
        return {arm.name: as_agent(arm) for arm in self.arms} | {JUDGE_ARM: self.judge}

    def with_agents(self, agents: Mapping[str, Agent], primary: Comparison | None) -> Battery:
        arms = [arm.model_copy(update=dict(agents[arm.name])) for arm in self.arms]
        judge = agents.get(JUDGE_ARM, Agent())
        judges = self.judges if judge.can_run else 0
        changed = {"arms": arms, "judge": judge, "judges": judges, "primary_comparison": primary}
        return self.model_copy(update=changed)

    @property
    def check_folders(self) -> list[Path]:
        return sorted({task.check.script.parent for task in self.tasks if task.check})


def load(name_or_path: str | PathLike[str] = "stock") -> Battery:
    """A bundled battery by name, or a TOML file, or a folder that holds `battery.toml`."""
    path = locate(name_or_path)
    battery = read_toml(Battery, path, LedgerError)
    battery._path = path  # noqa: SLF001
    if faults := list(contradictions(battery)):
        raise LedgerError("\n".join(f"{path} {fault}." for fault in faults))
    return battery


def locate(name_or_path: str | PathLike[str]) -> Path:
    shipped = {path.parent.name: path for path in bundled("data/batteries").glob(f"*/{FILE_NAME}")}
    # A path object always means a path, though `Path("./tiny")` prints as a bundled name.
    path = shipped.get(name_or_path) if isinstance(name_or_path, str) else None
    path = path or Path(name_or_path).expanduser()
    path = path / FILE_NAME if path.is_dir() else path
    if not path.is_file():
        names = ", ".join(sorted(shipped))
        raise NotFoundError(f"There is no battery at {path}. Give a TOML file or one of: {names}.")
    return path.resolve()


def contradictions(battery: Battery) -> Iterator[str]:
    """What is wrong between tables that are each valid."""
    repos = [fixture.repo_id for fixture in battery.fixtures]
    arms = [arm.name for arm in battery.arms]
    tasks = battery.tasks
    yield from repeats("dimensions", battery.dimensions)
    yield from repeats("fixtures.repo_id", repos)
    yield from repeats("arms.name", arms)
    yield from repeats("arms.lane_prefix", (arm.prefix for arm in battery.arms))
    yield from repeats("tasks.task_id", (task.task_id for task in tasks))
    payloads = {path for task in tasks for path in task.payload_files}
    yield from repeats("tasks.payload_files", (path.name for path in payloads))
    seeds = {(f"{t.repo_id}/{seed.path}", seed.source) for t in tasks for seed in t.seeded_files}
    yield from repeats("tasks.seeded_files.path", (target for target, _ in seeds))
    for index, arm in enumerate(battery.arms):
        if arm.name == JUDGE_ARM:
            yield f'has arms[{index}].name "{JUDGE_ARM}", which is kept for the judges'
        if arm.prefix.lower() == JUDGE_PREFIX:
            yield f'has arms[{index}].lane_prefix "{arm.prefix}", which is kept for the judges'
    if primary := battery.primary_comparison:
        yield from unknown("primary_comparison.arm", primary.arm, arms)
        yield from unknown("primary_comparison.baseline", primary.baseline, arms)
        if primary.arm == primary.baseline:
            yield "has a primary_comparison.baseline that is the same as its arm"
    secrets = {battery.path, *(task.check.script for task in tasks if task.check)}
    for index, task in enumerate(tasks):
        yield from unknown(f"tasks[{index}].repo_id", task.repo_id, repos)
        sources = [seed.source for seed in task.seeded_files]
        for key, paths in (("payload_files", task.payload_files), ("seeded_files", sources)):
            for path in secrets.intersection(paths):
                yield f"has {path.name} in tasks[{index}].{key}, but lanes must not see that file"


def repeats(key: str, values: Iterable[str]) -> Iterator[str]:
    """Case is ignored, as it is by some file systems."""
    for value, count in Counter(value.lower() for value in values).items():
        if count > 1:
            yield f"has {shown(value)} more than once in {key}"


def unknown(key: str, value: str, known: list[str]) -> Iterator[str]:
    if value not in known:
        yield f"has {key} {shown(value)}, which it does not define{suggestion(value, known)}"
