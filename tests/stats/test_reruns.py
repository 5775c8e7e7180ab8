"""A round that reruns only some tasks is fair only if they were picked blindly."""

import random

import pytest

from ledger.stats.reruns import oddness
from tests.stats.trials import held, trials

PICKED = "picked for a rerun by their results, in round again (10 of 40 tasks)"
DROPPED = [f"t{n}" for n in range(1, 11)]
BLIND = [f"t{n}" for n in range(1, 41, 4)]
BASELINE, NEW = [4] * 10 + [3] * 30, [2] * 10 + [4] * 10 + [3] * 20


def with_rerun(ledger, tasks, *arms):
    fresh = trials(**dict.fromkeys(arms, [3] * 40))
    rerun = [row | {"round": "again"} for row in fresh if row["task"] in tasks]
    return held(ledger, trials(baseline=BASELINE, new=NEW, other=BASELINE) + rerun)


@pytest.mark.parametrize("command", ["compare", "rank", "claim", "plan --effect 0.1"])
def test_a_rerun_of_the_tasks_that_dropped_is_named(ledger, cli, command):
    with_rerun(ledger, DROPPED, "baseline", "new")

    assert PICKED in cli(*command.split()).stdout
    assert PICKED in cli(*command.split(), "--format", "json").stderr


def test_it_keeps_a_gate_undecided_until_it_is_left_out(ledger, cli):
    with_rerun(ledger, DROPPED, "baseline", "new")
    gate = ("compare", "--arm", "new", "--margin", "0.3")

    assert [cli(*gate).returncode, cli(*gate, "--round", "r").returncode] == [3, 0]


def test_it_blocks_a_claim(ledger):
    found = with_rerun(ledger, DROPPED, "baseline", "new").claim(arms="new")

    fair = found.filter(requirement="a fair comparison").row(0, named=True)
    assert (fair["is_met"], fair["detail"]) == (False, "picked tasks were rerun in again")


def test_a_ranking_notices_one_arm_retrying_its_worst_tasks(ledger, cli):
    with_rerun(ledger, DROPPED, "new")

    assert PICKED in cli("rank").stdout


def test_a_blind_subset_is_pooled_without_a_word(ledger, cli):
    with_rerun(ledger, BLIND, "baseline", "new")

    done = cli("compare", "--arm", "new", "--margin", "0.3")

    assert (done.returncode, "picked" in done.stdout + cli("rank").stdout) == (0, False)


def test_a_rerun_of_errors_is_fair(ledger, cli):
    broken = {"passed": "", "error": "outage"}
    rows = trials(baseline=BASELINE, new=NEW)
    first = [row | broken if row["task"] in DROPPED else row for row in rows]
    held(ledger, first + [row | {"round": "again"} for row in rows if row["task"] in DROPPED])

    assert "picked" not in cli("compare").stdout


def test_one_blind_pick_in_twenty_looks_odd():
    chance = random.Random(7)
    leads = {str(task): chance.choice([-1, 0, 0, 0, 1]) for task in range(80)}

    odd = sum(oddness(leads, chance.sample([*leads], 20)) > 1.96 for _ in range(1000))

    assert 25 < odd < 75
