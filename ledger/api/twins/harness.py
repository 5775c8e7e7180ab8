"""The Python twins of the commands that set rounds up and run them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from os import environ, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger.api.twins.base import StrPath
from ledger.api.twins.ingestion import Ingestion
from ledger.errors import UsageError

if TYPE_CHECKING:
    from ledger.api.results import IngestSummary
    from ledger.rounds.result_check import Fault

FIXTURES_DIR = ".m1nd-benchmark-fixtures/real-world"
LANE_FIXTURES_DIR = ".m1nd-benchmark-fixtures/real-world-lanes"


class Harness(Ingestion):
    """The part of `Ledger` that works on round folders. Only `run_round` touches the ledger."""

    def fetch_fixtures(
        self,
        *,
        battery: StrPath = "stock",
        fixtures_dir: StrPath = FIXTURES_DIR,
        limit: int | None = None,
        update: bool = False,
    ) -> dict[str, Any]:
        """Clone a battery's repositories. `ok` in the result says whether all are there."""
        from ledger.rounds.battery import load
        from ledger.rounds.fixtures import fetch

        return fetch(load(battery_name(battery)), Path(fixtures_dir), limit=limit, update=update)

    def init(
        self,
        out_dir: StrPath,
        *,
        battery: StrPath = "stock",
        round_id: str | None = None,
        fixtures_dir: StrPath = FIXTURES_DIR,
        lane_fixtures_dir: StrPath = LANE_FIXTURES_DIR,
    ) -> dict[str, Any]:
        """Write a round folder, and return its plan."""
        from ledger.rounds.battery import load
        from ledger.rounds.initialising import initialise

        return initialise(
            load(battery_name(battery)),
            Path(out_dir),
            round_id=round_id,
            fixtures_dir=Path(fixtures_dir),
            lane_fixtures_dir=Path(lane_fixtures_dir),
        )

    def prepare_lane_fixtures(
        self,
        round_file: StrPath,
        *,
        lane_fixtures_dir: StrPath | None = None,
        write: StrPath | None = None,
        force: bool = False,
    ) -> dict[str, Any]:
        """Check out each fixture for each lane. `ok` in the result says whether all match."""
        from ledger.rounds.workspaces import prepare

        return prepare(Path(round_file), given(lane_fixtures_dir), write=given(write), force=force)

    def run_round(
        self,
        folder: StrPath,
        *,
        agents: Mapping[str, str] | None = None,
        judge: str | None = None,
        timeout: float = 3600,
        jobs: int | None = None,
        seed: int = 0,
        isolate: bool = True,
        tell: Callable[[str], None] = print,
    ) -> IngestSummary:
        """Run a prepared round's unfinished lanes, with a shell command an arm, and ingest."""
        from ledger.rounds.folder import RoundFolder
        from ledger.rounds.running import run_round

        prepared = RoundFolder(Path(folder))
        run_round(
            prepared,
            agents or {},
            judge=judge,
            timeout=timeout,
            jobs=jobs,
            seed=seed,
            isolate=isolate,
            also_hidden=self._location.on_disk,
            tell=tell,
        )
        return self.ingest(prepared.root)

    def emit(
        self,
        event_type: str,
        stream: StrPath | None = None,
        *,
        task_id: str | None = None,
        repo_id: str | None = None,
        files: Sequence[str] = (),
        command: str | None = None,
        exit_code: int | None = None,
        tool: str | None = None,
        proof_ref: str | None = None,
        summary: str | None = None,
        notes: str | None = None,
    ) -> str:
        """Append one event to `stream`, else to `ROUNDLEDGER_STREAM`, and return its id."""
        from ledger.rounds.emitting import emit

        stream = stream or environ.get("ROUNDLEDGER_STREAM")
        if not stream:
            raise UsageError("Give a stream, or set ROUNDLEDGER_STREAM.")
        return emit(
            event_type,
            Path(stream),
            task_id=task_id,
            repo_id=repo_id,
            files=[files] if isinstance(files, str) else files,
            command=command,
            exit_code=exit_code,
            tool=tool,
            proof_ref=proof_ref,
            summary=summary,
            notes=notes,
        )

    def check_result(self, path: StrPath) -> list[Fault]:
        """The faults of a lane's or a judge's result, each with its fix."""
        from ledger.rounds.result_check import check_result

        return check_result(Path(path))

    def judge_input(
        self,
        round_file: StrPath,
        lane_results_dir: StrPath,
        answer_key: StrPath,
        *,
        output: StrPath | None = None,
        blind: bool = False,
        seed: int | None = None,
    ) -> dict[str, Any]:
        """Write the packet that a judge works from, and return it."""
        from ledger.rounds.judging import judge_input

        if seed is not None and not blind:
            raise UsageError("`seed` orders a blind packet; add `blind=True`.")
        inputs = Path(round_file), Path(lane_results_dir), Path(answer_key)
        return judge_input(*inputs, given(output), blind=blind, seed=seed)

    def score(
        self,
        runs_dir: StrPath,
        *,
        round_id: str | None = None,
        round_root: StrPath | None = None,
        tell: Callable[[str], None] = print,
    ) -> dict[str, Any]:
        """The protocol's report of a round folder. `tell` gets what could not be read."""
        from ledger.rounds.scoring import score

        report, problems = score(Path(runs_dir), round_root=given(round_root), round_id=round_id)
        for problem in problems:
            tell(problem)
        return report


def given(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)


def battery_name(battery: StrPath) -> str:
    """A path object always means a path, though `Path("./tiny")` prints as a bundled name."""
    return battery if isinstance(battery, str) else fspath(Path(battery).absolute())
