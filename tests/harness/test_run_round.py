"""A round from `init` to `compare`, with real processes."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ledger.harness.execution.runner import interleaved
from ledger.harness.rounds.folder import Lane
from tests.events import assigned, record
from tests.harness.rounds import ARMS, agent, needs_bubblewrap, prepared


def by_lane(**behaviours):
    cases = " ".join(
        f"*-{lane[-1]}) {agent(behaviour)};;" for lane, behaviour in behaviours.items()
    )
    return f"case $ROUNDLEDGER_LANE in {cases} esac"


@pytest.fixture
def folder(cli, tmp_path):
    return prepared(cli, tmp_path)


@needs_bubblewrap
def test_a_round_goes_from_init_to_a_blind_verdict(cli, ledger, folder):
    done = cli(
        *("run-round", folder, "--timeout", 12, "--json", "--judge", agent("judges")),
        *("--agent", f"with_tool={by_lane(lane1='good', lane2='snoops')}"),
        *("--agent", f"without_tool={by_lane(lane1='sloppy', lane2='hangs')}"),
    )

    assert done.returncode == 0, done.stderr
    runs = {run["lane_id"]: run for run in json.loads(done.stdout)["lanes"]}
    assert {
        lane: (r["exit_code"], r["passed_count"], r["is_isolated"]) for lane, r in runs.items()
    } == {
        "tool-1": (0, 1, True),
        "tool-2": (0, 0, True),
        "control-1": (0, 0, True),
        "control-2": (124, 0, True),
        "judge-1": (0, 0, True),
    }

    seen = (folder / "transcripts/tool-2.log").read_text()
    assert "saw r1/round.json False" in seen
    assert not any(word in seen for word in ("True", "operator-only", "tool-1", "control-"))
    packet = (folder / "transcripts/judge-1.log").read_text()
    assert not any(word in packet for word in ("tool-1", "with_tool", "codemap", "visible: True"))

    assert ledger.sql("select count(*) from outcomes where not is_valid").item() == 0
    differences = {
        scorer: ledger.compare(scorer=scorer)["difference"][0] for scorer in ("self", "judge", None)
    }
    assert differences == {"self": 0, "judge": 9, None: 0.5}
    assert "+ 50) // 100" in (folder / "lane-diffs/tool-1/tally.patch").read_text()
    outside = ledger.sql("from metric_cells where metric = 'files_changed_outside' and value > 0")
    assert sorted(outside["lane_id"]) == ["control-1", "control-2"]


def test_a_lane_that_times_out_fails_its_checks_even_with_the_right_answer(cli, ledger, folder):
    cli(
        *("run-round", folder, "--timeout", 5, "--no-isolation"),
        *("--agent", f"with_tool={agent('fixes')}; sleep 600"),
        *("--agent", f"without_tool={agent('fixes')}"),
    )

    checks = ledger.sql("select arm, is_success from outcomes where scorer = 'check' order by arm")
    assert checks.rows() == [("with_tool", False)] * 2 + [("without_tool", True)] * 2
    assert "+ 50) // 100" in (folder / "lane-diffs/tool-1/tally.patch").read_text()


@needs_bubblewrap
@pytest.mark.parametrize(("isolation", "sees"), [("--isolation", False), ("--no-isolation", True)])
def test_isolation_hides_the_ledger_from_agents(cli, ledger, folder, isolation, sees):
    record(ledger, assigned("earlier", "with_tool", round_id="r0"))
    look = f"find {ledger.path}"

    cli("run-round", folder, isolation, *(f"--agent={arm}={look}" for arm in ARMS))

    logs = [log.read_text() for log in folder.glob("transcripts/*.log")]
    assert [".parquet" in log for log in logs] == [sees] * 4


def test_after_ctrl_c_only_the_unfinished_lanes_run_again(cli, ledger, folder, tmp_path):
    arguments = ["run-round", folder, "--no-isolation", "--agent", "with_tool=echo first"]
    command = [
        sys.executable,
        "-m",
        "ledger",
        *arguments,
        "--agent",
        f"without_tool={agent('hangs')}",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        log = folder / "transcripts/control-1.log"
        while len(list(folder.glob("lane-runs/tool*"))) < 2 or not (
            log.exists() and log.read_text()
        ):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130

    done = cli(
        *arguments[:3], "--agent", "with_tool=echo second", "--agent", "without_tool=ls tally"
    )

    assert done.returncode == 0, done.stderr
    assert (folder / "transcripts/tool-1.log").read_text() == "first\n"
    assert "money.py" in log.read_text()
    assert "half-done" not in log.read_text()
    assert (
        folder / "operator-only/interrupted/control-1/1/transcript.log"
    ).read_text() == "waiting\n"
    assert ledger.sql("select is_isolated from lane_runs")["is_isolated"].to_list() == [False] * 4


def test_a_retracted_round_gives_no_empty_table(cli, ledger, folder):
    ledger.ingest(folder)
    ledger.retract("r1", reason="a trial")

    done = cli("run-round", folder, *(f"--agent={arm}=true" for arm in ARMS))

    assert (done.returncode, done.stdout) == (1, "")
    assert "Round r1 is retracted: a trial" in done.stderr


def test_an_arm_without_an_agent_stops_the_round_before_it_starts(cli, folder):
    done = cli("run-round", folder, "--agent", "with_tool=true")

    assert done.returncode == 2
    assert "--agent 'without_tool=COMMAND'" in done.stderr
    assert not (folder / "transcripts").exists()


def test_arms_take_turns_in_an_order_that_the_seed_fixes():
    lanes = [Lane(Path(), f"{arm}{n}", arm, {}) for arm in "ab" for n in range(4)]

    order = interleaved(lanes, seed=1)

    assert [{lane.arm for lane in order[n : n + 2]} for n in range(0, 8, 2)] == [{"a", "b"}] * 4
    assert order == interleaved(lanes, seed=1) != interleaved(lanes, seed=2)
