"""An outage is tried again, and what stays unmeasured can be run again. No try is lost."""

import json
import os
from pathlib import Path

import pytest

from tests.agent_logs import init, kept, result, write
from tests.events import jsonl
from tests.harness.clis.codemap import COMMAND as SERVER
from tests.harness.rounds import FIX, agent, both, first_time, meets, prepared, says, spends
from tests.harness.shell_tasks import SOLVE, task

QUICKLY = ("--back-off", 0, "--no-isolation")
CHECKS = "select arm, is_valid, is_success from outcomes where scorer = 'check' order by arm"
TRIES = "select lane_id, try_no, reason, cost_usd from tries_set_aside order by all"


@pytest.fixture
def folder(cli, tmp_path):
    return prepared(cli, tmp_path)


@pytest.fixture
def _one_task(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task()


def test_an_outage_is_tried_again_from_a_fresh_checkout(cli, ledger, folder, tmp_path):
    flaky = first_time(tmp_path, f"touch tally/half-done; {meets()}", f"{FIX}; {spends(2)}")

    done = cli("run-round", folder, *both(flaky, FIX), *QUICKLY)

    assert done.returncode == 0, done.stderr
    assert "tool-1: its model's provider failed (API Error: 529 Overloaded)" in done.stderr
    assert ledger.sql("select bool_and(is_success) from outcomes where scorer = 'check'").item()
    assert "half-done" not in (folder / "lane-diffs/tool-1/tally.patch").read_text()
    assert "529" in (folder / "operator-only/set-aside/tool-1/1/transcript.log").read_text()
    assert ledger.sql(TRIES).rows() == [(f"tool-{n}", 1, "provider-error", 0.5) for n in (1, 2)]
    assert ledger.sql("select sum(cost_usd) from token_usage").item() == 4
    assert ledger.status(folder)["cost_usd"].sum() == 5


def test_the_wait_doubles_with_each_retry(cli, folder):
    done = cli("run-round", folder, *both(meets(), "true"), "--back-off", 0.01)

    lines = [line for line in done.stderr.splitlines() if line.startswith("tool-1: ")]
    assert [line.split()[-2] for line in lines] == ["0.01", "0.02", "0.04"]


def test_a_refused_key_is_not_tried_again(cli, ledger, folder):
    done = cli("run-round", folder, *both(meets("API Error: 401 Invalid API key"), "true"))

    assert (done.returncode, ledger.sql(TRIES).rows()) == (1, [])


def test_a_lasting_outage_is_no_loss_and_only_its_lanes_run_again(cli, ledger, folder):
    failed = cli("run-round", folder, *both(meets(), FIX), "--retries", 1, *QUICKLY)

    assert failed.returncode == 1
    assert "--retry-failed" in failed.stderr
    assert ledger.sql("select distinct is_valid from outcomes where arm = 'with_tool'").item() == 0

    mended = cli("run-round", folder, *both(FIX, "echo again"), "--retry-failed", *QUICKLY)

    assert mended.returncode == 0, mended.stderr
    assert ledger.sql(CHECKS).rows() == [
        (arm, True, True) for arm in ["with_tool"] * 2 + ["without_tool"] * 2
    ]
    assert ledger.sql("select distinct agent_command from lane_runs").item() == FIX
    assert ledger.sql("select distinct agent_command from tries_set_aside").item() == meets()
    assert ledger.sql("select sum(cost_usd) from tries_set_aside").item() == 2
    assert ledger.sql("select count(*) from token_usage where cost_usd > 0").item() == 0


def test_a_mistyped_agent_is_not_measured(cli, ledger, folder):
    done = cli("run-round", folder, *both("cluade --print", "false"))

    assert done.returncode == 1
    assert ledger.sql(CHECKS).rows()[1:3] == [
        ("with_tool", False, None),
        ("without_tool", True, False),
    ]


def test_a_verdict_on_an_earlier_run_is_stale_until_it_is_judged_again(cli, ledger, folder):
    judge = ("--judge", agent("judges"), "--no-isolation")
    cli("run-round", folder, *both("cluade", agent("good")), *judge)

    cli("run-round", folder, *both(agent("good")), "--retry-failed", "--no-isolation")
    assert "stale_verdict" in ledger.audit()["flag"]
    again = cli("run-round", folder, *judge)

    assert again.returncode == 0, again.stderr
    assert "stale_verdict" not in ledger.audit()["flag"]
    assert ledger.compare(scorer="judge")["difference"][0] == 0


def test_a_judge_that_gives_no_verdict_is_an_error_and_runs_again_alone(cli, ledger, folder):
    silent = cli("run-round", folder, *both(FIX), "--judge", "true", "--no-isolation")
    again = cli("run-round", folder, "--judge", agent("judges"), "--retry-failed", "--no-isolation")

    assert (silent.returncode, again.returncode) == (1, 0), again.stderr
    assert ledger.sql(TRIES).rows() == [("judge-1", 1, "no-verdict", None)]
    assert ledger.sql("select count(*) from outcomes where scorer = 'judge'").item() == 8


def test_a_judge_that_skips_some_verdicts_is_named_and_can_run_again(cli, ledger, folder):
    lazy = cli("run-round", folder, *both(FIX), "--judge", agent("skims"), "--no-isolation")
    cli("run-round", folder, "--judge", agent("judges"), "--retry-failed", "--no-isolation")

    assert "it gave 3 of 8 verdicts" in lazy.stderr
    assert ledger.sql("select count(*) from outcomes where scorer = 'judge'").item() == 8


@pytest.mark.parametrize("then", ["sleep 600", "exit 0"])
def test_a_lane_over_its_budget_fails_however_soon_it_ends(cli, ledger, folder, then):
    dear = f"{FIX}; {spends(3)}; {then}"

    done = cli("run-round", folder, *both(dear, f"{FIX}; {spends(1)}"), "--lane-budget", 2)

    assert done.returncode == 0, done.stderr
    assert "it went over its budget" in done.stderr
    assert ledger.sql(CHECKS).rows()[1:3] == [
        ("with_tool", True, False),
        ("without_tool", True, True),
    ]


@pytest.mark.usefixtures("_one_task")
def test_a_task_gets_its_prompt_on_standard_input(cli):
    assert cli("run-all", "--agent-cmd", f"grep -q 'answer right' && {SOLVE}").returncode == 0


@pytest.mark.usefixtures("_one_task")
def test_an_outage_at_a_task_is_tried_again(cli, ledger, tmp_path):
    done = cli("run-all", "--agent-cmd", first_time(tmp_path, meets(), SOLVE), *QUICKLY)

    assert done.returncode == 0, done.stderr
    tries = ledger.sql("select task_id, reason, cost_usd from tries_set_aside")
    assert tries.rows() == [("one", "provider-error", 0.5)]


@pytest.mark.usefixtures("_one_task")
def test_only_unmeasured_attempts_at_tasks_run_again(cli, ledger):
    task("two")
    patchy = f"[ $NIXBENCH_TASK_ID = one ] || {{ {meets()}; }}"
    study = ("run-all", "--arm", "plain", "--trials", 2, "--retries", 0)

    failed = cli(*study, "--agent-cmd", patchy)
    mended = cli(*study, "--agent-cmd", SOLVE, "--retry-failed")

    assert (failed.returncode, "--retry-failed" in failed.stderr) == (1, True)
    outcomes = ledger.sql("select task_id, is_valid, is_success from outcomes order by task_id")
    assert outcomes.rows() == [("one", True, False)] * 2 + [("two", True, True)] * 2, mended.stderr
    assert ledger.sql("select sum(cost_usd) from tries_set_aside").item() == 1
    assert "arm_changed" in ledger.audit()["flag"]
    assert cli(*study, "--agent-cmd", SOLVE, "--retry-failed").returncode == 2


def stand_in(tmp_path, monkeypatch, script):
    """For Claude Code."""
    program = write(
        tmp_path / "bin/claude", f'#!/bin/sh\n[ "$1" = --print ] || exec echo 1.2.3\n{script}\n'
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")


@pytest.mark.usefixtures("_one_task")
def test_an_agents_own_logs_go_aside_with_their_try(cli, ledger, tmp_path, monkeypatch):
    def logs(name, tokens):
        line = jsonl([kept(name, tokens, session=name)]).strip()
        folder = "$CLAUDE_CONFIG_DIR/projects"
        return f"mkdir -p {folder}; echo '{line}' > {folder}/{name}.jsonl"

    script = first_time(
        tmp_path,
        f"{logs('first', 700)}; echo 'API Error: 529'; exit 1",
        f"{logs('second', 100)}; {SOLVE}",
    )
    stand_in(tmp_path, monkeypatch, script)

    cli("run-all", "--agent", "claude-code", "--retries", 0, *QUICKLY)
    cli("run-all", "--agent", "claude-code", "--retry-failed", *QUICKLY)

    assert ledger.sql("select sum(input_tokens) from token_usage").item() == 100
    assert ledger.sql("select tokens from tries_set_aside").item() == 770


@pytest.mark.usefixtures("_one_task")
def test_a_run_whose_server_died_is_not_measured_though_it_passed(cli, tmp_path, monkeypatch):
    started = init(mcp_servers=[{"name": "codemap", "status": "failed"}])
    stand_in(tmp_path, monkeypatch, f"{says(started, result(10))}; {SOLVE}")

    done = cli("run-all", "--agent", "claude-code", "--mcp-server", f"codemap={SERVER}")

    (path,) = Path("results").glob("*/one/result.json")
    assert done.returncode == 1
    assert json.loads(path.read_text())["invalid_reason"] == "agent-process-error"
