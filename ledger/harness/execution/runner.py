"""The one way to run agents on attempts: resumed, watched, and tried again after an outage."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from ingest.formats.protocol.folders import JUDGE_ARM
from ledger.errors import UsageError
from ledger.files import copy_whole
from ledger.harness.agents import preflight
from ledger.harness.agents.launch import command_line, launch, states_cost
from ledger.harness.agents.meter import Meter, PriceOf, Spend, added
from ledger.harness.agents.outages import dead_servers, has_not_started, outage_in
from ledger.harness.agents.settings import Agent
from ledger.harness.execution.attempt import Attempt, Desk
from ledger.harness.execution.board import Board, Row
from ledger.harness.execution.limits import Limits
from ledger.harness.execution.process import Runner, StoppedError
from ledger.harness.execution.verdict import PROVIDER_ERROR, Run
from ledger.progress import Tell

Entry = TypeVar("Entry", bound=Attempt)

WITHHELD = (
    "NIXBENCH_TASK_DIR",
    "NIXBENCH_SCORE_FILE",
    "NIXBENCH_EVALUATOR_EXIT",
    "NIXBENCH_AGENT_STATUS_FILE",
    "ROUNDLEDGER_PATH",
)


class BudgetSpentError(Exception):
    """The study has no money left, so the try is neither a result nor a failure."""


class AttemptRunner:
    def __init__(
        self,
        processes: Runner,
        agents: Mapping[str, Agent],
        limits: Limits,
        board: Board,
        price_of: PriceOf,
        tell: Tell,
    ) -> None:
        self.processes, self.agents, self.limits = processes, agents, limits
        self.board, self.price_of, self.tell = board, price_of, tell
        self._versions: dict[str, str | None] = {}

    def is_due(self, attempt: Attempt) -> bool:
        return not attempt.is_finished or (self.limits.retry_failed and attempt.is_lacking)

    def try_out(self, arms: Iterable[str]) -> None:
        """Before any money is spent, each arm's agent must be able to start."""
        for arm in sorted({*arms} - self._versions.keys()):
            if not self._versions and self.processes.shortfall:
                self.tell(self.processes.shortfall)
            self._versions[arm] = preflight.check(self.agents[arm], who(arm))
            self._require_price(arm)

    def enlist(self, attempts: Iterable[Attempt]) -> None:
        """Put them on the board, with what earlier commands spent on them."""
        for attempt in attempts:
            state = "waiting" if self.is_due(attempt) else "error" if attempt.error else "finished"
            self.board.rows[attempt.name] = Row(attempt.name, attempt.arm, state)
            self._post(attempt, **self._figures(attempt, self._metered(attempt)))

    def run(
        self,
        attempts: Sequence[Entry],
        at_once: int,
        on_done: Callable[[Entry, Run], None],
    ) -> None:
        """Start them in order. Those that the study's budget cuts off stay unfinished."""
        self.try_out(attempt.arm for attempt in attempts)

        def settle(attempt: Entry) -> None:
            try:
                on_done(attempt, self._settle(attempt))
            except (BudgetSpentError, StoppedError) as stop:
                self._post(
                    attempt, state="interrupted" if attempt.transcript.exists() else "waiting"
                )
                if isinstance(stop, StoppedError):
                    raise

        self.processes.each(settle, attempts, at_once, lambda _: None)

    def set_aside(self, attempt: Attempt, reason: str) -> None:
        agent = self.agents.get(attempt.arm)
        command = command_line(agent) if agent and reason == PROVIDER_ERROR else None
        command = attempt.recorded()[1] if attempt.is_finished else command
        attempt.set_aside(reason, command, self._metered(attempt).spend())
        self._post(attempt, state="waiting")

    def needs_price(self, attempt: Attempt) -> bool:
        spend = self._metered(attempt).spend()
        return bool(spend.tokens) and spend.cost_usd is None

    def _settle(self, attempt: Attempt) -> Run:
        for retry_no in range(self.limits.retries + 1):
            if self.board.is_spent:
                raise BudgetSpentError
            if attempt.is_finished or attempt.transcript.exists():
                self.set_aside(attempt, attempt.error or attempt.why_unfinished)
            with attempt.desk() as desk:
                run = self._try(attempt, desk)
                if not (run.outage and run.outage.may_pass and retry_no < self.limits.retries):
                    self._post(attempt, state="checking")
                    attempt.conclude(desk, run)
                    break
            self.set_aside(attempt, PROVIDER_ERROR)
            seconds = self.limits.back_off * 2**retry_no
            self.tell(f"{attempt.name}: {run.trouble}. Trying again in {seconds:g} s.")
            self._post(attempt, state="backing off")
            self.processes.pause(seconds)
        self._post(attempt, state="error" if attempt.error else ending_of(run))
        return run

    def _try(self, attempt: Attempt, desk: Desk) -> Run:
        agent, budget = self.agents[attempt.arm], self.limits.lane_budget
        home = desk.scratch / "agent"
        home.mkdir()
        started = launch(agent, home, budget)
        meter = Meter(self.price_of, agent.model)

        def own_logs() -> list[Path]:
            found = sorted(started.own_logs.rglob("*.jsonl")) if started.own_logs else []
            return [path for path in found if path.is_file() and not path.is_symlink()]

        def is_over_budget() -> bool:
            return budget is not None and (meter.spend().cost_usd or 0) >= budget

        def must_end() -> bool:
            meter.read([attempt.transcript, *own_logs()])
            self._post(attempt, **self._figures(attempt, meter))
            return is_over_budget() or self.board.is_spent

        self._post(attempt, state="running", activity=None, tries=len(attempt.earlier_tries()) + 1)
        try:
            process = self.processes.run(
                started.command,
                folder=desk.folder,
                environment=environment(started.environment, desk.variables),
                log=attempt.transcript,
                timeout=self.limits.timeout,
                stdin=desk.prompt,
                sees=replace(
                    desk.sees,
                    hidden=[*desk.sees.hidden, *self._others_skills(agent)],
                    writable=[*desk.sees.writable, home],
                ),
                must_end=must_end,
            )
        finally:
            must_end()
            for log in own_logs():
                copy_whole(log, attempt.own_logs / log.name)
        if process.is_called_off and not is_over_budget():
            raise BudgetSpentError
        has_failed = process.exit_code != 0
        if budget and not has_failed and meter.spend().cost_usd is None:
            self.tell(
                f"{attempt.name} could not be held to --lane-budget, since its log gave no cost. "
                "If it gives tokens, record their price with `roundledger prices`."
            )
        is_silent = bool(agent.agent) and has_failed and not meter.has_begun
        return Run(
            process,
            command_line(agent),
            self._versions[attempt.arm],
            meter.model,
            None if process.is_called_off else outage_in(attempt.transcript, has_failed),
            is_silent or has_not_started(attempt.transcript, process.exit_code),
            not process.timed_out and is_over_budget(),
            dead_servers(attempt.transcript, agent.mcp_servers),
        )

    def _require_price(self, arm: str) -> None:
        agent = self.agents[arm]
        has_budget = self.board.budget_usd or self.limits.lane_budget
        if (
            has_budget
            and states_cost(agent) is False
            and not (agent.model and self.price_of(agent.model))
        ):
            raise UsageError(
                f"A budget cannot be kept for {who(arm)}, since {agent.agent} logs tokens and no "
                "cost. Name its model, and record that model's price with `roundledger prices`."
            )

    def _others_skills(self, agent: Agent) -> list[Path]:
        every = {skill for each in self.agents.values() for skill in each.skills}
        return sorted(every - {*agent.skills})

    def _metered(self, attempt: Attempt) -> Meter:
        agent = self.agents.get(attempt.arm)
        meter = Meter(self.price_of, agent.model if agent else None)
        meter.read(attempt.logs())
        return meter

    def _figures(self, attempt: Attempt, meter: Meter) -> dict[str, object]:
        earlier = attempt.earlier_tries()
        spends = [
            Spend(one["input_tokens"], one["output_tokens"], one["cost_usd"]) for one in earlier
        ]
        spends.append(meter.spend())
        return {
            "tries": len(earlier) + attempt.transcript.exists(),
            "activity": meter.activity and " ".join(meter.activity.split())[:200],
            "active_at": meter.active_at,
            "tokens": added(spends).tokens or None,
            "cost_usd": added(spends).cost_usd,
            "is_unpriced": any(spend.tokens and spend.cost_usd is None for spend in spends),
        }

    def _post(self, attempt: Attempt, **values: object) -> None:
        vars(self.board.rows[attempt.name]).update(values)


def who(arm: str) -> str:
    return "the judge" if arm == JUDGE_ARM else f"the arm {arm}"


def ending_of(run: Run) -> str:
    return "over budget" if run.is_over_budget else "timed out" if run.was_stopped else "finished"


def environment(own: Mapping[str, str], extra: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in own.items() if key not in WITHHELD} | dict(extra)


def interleaved(attempts: Sequence[Entry], seed: int) -> list[Entry]:
    """One of each arm in turn, so that a slow hour or an outage falls on all arms alike."""
    chance = random.Random(seed)
    arms = [[a for a in attempts if a.arm == arm] for arm in sorted({a.arm for a in attempts})]
    turns = zip_longest(*(chance.sample(arm, len(arm)) for arm in arms))
    return [one for turn in turns for one in chance.sample(turn, len(turn)) if one]
