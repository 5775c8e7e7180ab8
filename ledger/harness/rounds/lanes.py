"""Run one lane: its agent, the diff of its checkouts, and the hidden checks."""

from __future__ import annotations

import json
import os
import shutil
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ingest.events import CheckResult, LaneFinished
from ingest.formats.protocol.folders import JUDGE_ARM, JUDGE_INPUT, OPERATOR_ONLY, ROUND_FILE
from ledger.errors import LedgerError
from ledger.files import copy_whole, write_json, write_whole
from ledger.harness.execution.checks import run_check
from ledger.harness.execution.diffs import Baseline, Changes
from ledger.harness.execution.process import Finished, Runner
from ledger.harness.execution.sandbox import Sandbox
from ledger.harness.rounds import documents, workspaces
from ledger.harness.rounds.folder import Lane, RoundFolder


@dataclass(frozen=True)
class LaneRunner:
    round: RoundFolder
    runner: Runner
    commands: Mapping[str, str]
    timeout: float
    also_hidden: Sequence[Path]
    scratch: Path

    @property
    def hidden(self) -> list[Path]:
        """Found anew for each process, since another round may be set up while this one runs."""
        return [*self.round.secrets(), *self.also_hidden]

    def run(self, lane: Lane) -> tuple[Lane, Finished]:
        if lane.transcript.exists():
            self._start_over(lane)
        own = self.scratch / lane.lane_id
        checkouts = {} if lane.arm == JUDGE_ARM else lane.checkouts
        baselines = {repo: Baseline(path, own / "git" / repo) for repo, path in checkouts.items()}
        try:
            run = self._run_agent(lane, own)
        finally:
            for checkout in checkouts.values():
                make_folder(checkout.parent)
                make_folder(checkout)
            if lane.transcript.exists():
                lane.mark_used()
        changes = {repo: baseline.changes() for repo, baseline in baselines.items()}
        for repo, changed in changes.items():
            write_whole(lane.file("lane-diffs", f"/{repo}.patch"), changed.patch)
        ending = LaneFinished(
            lane_id=lane.lane_id,
            started_at=run.started_at,
            agent_seconds=run.seconds,
            exit_code=run.exit_code,
            timed_out=run.timed_out,
            is_isolated=run.is_isolated,
        )
        events = [ending, *self._check(lane, run, changes, own)]
        lines = (event.model_dump_json(exclude_none=True) + "\n" for event in events)
        write_whole(lane.record, "".join(lines).encode())
        return lane, run

    def _run_agent(self, lane: Lane, own: Path) -> Finished:
        root = self.round.root
        is_judge = lane.arm == JUDGE_ARM
        folder = own / "desk" if is_judge else self.round.workspace_root / lane.lane_id
        folder.mkdir(parents=True, exist_ok=True)
        # Editors save by renaming, which a mounted file forbids. So the lane gets a whole folder.
        results = own / "results"
        results.mkdir(parents=True)
        self._restore_result(lane)
        shutil.copy(lane.result, results)
        lane.stream.touch()
        shown = root / (JUDGE_INPUT if is_judge else ROUND_FILE)
        try:
            return self.runner.run(
                ["/bin/sh", "-c", self.commands[lane.arm]],
                folder=folder,
                environment=environment_of(lane),
                log=lane.transcript,
                timeout=self.timeout,
                stdin=lane.prompt,
                sees=Sandbox(
                    hidden=self.hidden,
                    readable=[shown, lane.prompt, root / "benchmark-payloads"],
                    writable=[folder, lane.stream],
                    swapped={lane.result.parent: results},
                ),
            )
        finally:
            written = results / lane.result.name
            if self.runner.is_isolated and written.is_file() and not written.is_symlink():
                write_whole(lane.result, written.read_bytes())
            self._restore_result(lane)

    def _restore_result(self, lane: Lane) -> None:
        """A deleted result scores zero, like an untouched one, and does not drop the lane."""
        if not lane.result.exists():
            identity = {"lane_id": lane.lane_id, "arm": lane.arm}
            write_json(lane.result, documents.result_template(self.round.plan, identity))

    def _check(
        self, lane: Lane, run: Finished, changes: Mapping[str, Changes], own: Path
    ) -> Iterator[CheckResult]:
        for task_id, check in self.round.checks.items():
            repo = self.round.repo_of[task_id]
            if repo not in changes:
                continue
            copy = own / "checks" / task_id
            shutil.copytree(lane.checkouts[repo], copy, symlinks=True, copy_function=copy_if_plain)
            log = lane.file(f"{OPERATOR_ONLY}/check-logs", f"/{task_id}.log")
            checked = run_check(self.runner, check, copy, log, os.environ, Sandbox(self.hidden))
            shutil.rmtree(copy, ignore_errors=True)
            yield CheckResult(
                lane_id=lane.lane_id,
                task_id=task_id,
                passed=None if checked.invalid_reason else checked.accepted and not run.timed_out,
                invalid_reason=checked.invalid_reason,
                timed_out=run.timed_out,
                patch_lines=changes[repo].line_count,
                files_changed=changes[repo].files,
            )

    def _start_over(self, lane: Lane) -> None:
        """An interrupted attempt is set aside, so that the next one gets no head start."""
        attempts = lane.file(f"{OPERATOR_ONLY}/interrupted", "")
        aside = attempts / str(len(list(attempts.glob("*"))) + 1)
        aside.mkdir(parents=True)
        for path, name in ((lane.stream, "stream.jsonl"), (lane.result, "result.json")):
            if path.is_file():
                copy_whole(path, aside / name)
        opening = json.dumps(documents.assignment(self.round.plan, lane.lane_id)) + "\n"
        write_whole(lane.stream, opening.encode())
        lane.result.unlink(missing_ok=True)
        if lane.arm != JUDGE_ARM:
            shutil.rmtree(self.round.workspace_root / lane.lane_id, ignore_errors=True)
            lanes_dir = self.round.workspace_root.parent
            prepared = workspaces.prepare(
                self.round.root / ROUND_FILE, lanes_dir, force=True, lanes=[lane.lane_id]
            )
            if not prepared["ok"]:
                raise LedgerError(
                    f"Cannot check out {lane.lane_id} again; see prepare-lane-fixtures."
                )
        lane.transcript.rename(aside / "transcript.log")


def environment_of(lane: Lane) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if key != "ROUNDLEDGER_PATH"}
    return inherited | {
        # The prompt tells the agent to call `roundledger`, which may not be on the caller's PATH.
        "PATH": os.pathsep.join(
            [os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")]
        ),
        "ROUNDLEDGER_LANE": lane.lane_id,
        "ROUNDLEDGER_PROMPT": str(lane.prompt),
        "ROUNDLEDGER_RESULT": str(lane.result),
        "ROUNDLEDGER_STREAM": str(lane.stream),
    }


def make_folder(path: Path) -> None:
    """A checkout that its agent deleted, or replaced by a file or a link, counts as emptied."""
    if path.is_symlink() or path.is_file():
        path.unlink()
    path.mkdir(parents=True, exist_ok=True)


def copy_if_plain(source: str, target: str) -> None:
    """An agent may leave sockets, pipes and unreadable files, which cannot be copied."""
    if Path(source).is_file() and os.access(source, os.R_OK):
        shutil.copy2(source, target)
