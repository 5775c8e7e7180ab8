"""Where the fairness flags are printed, and which of them."""

import json

from tests.events import event, jsonl, record
from tests.studies import arm, late, table

LATE = "in tool, 24 of 40 attempts timed out, against 0 of 40 in control"


def test_a_flag_stands_under_the_verdict_in_every_form_and_fails_no_gate(ledger, cli, caplog):
    record(ledger, *arm("tool", each=late(12)), *arm("control"))

    verdict, opening, flag, *_ = cli("compare").stdout.split("\n\n")
    assert verdict.startswith("Not resolved")
    assert opening == "The comparison may not be fair:"
    assert flag == f"- Attempts ended differently (unequal_endings): {LATE}."
    for command in ("compare --format markdown", "plan --effect 0.1", "report", "report r1"):
        assert LATE in cli(*command.split()).stdout, command
    for command in ("compare --format json", "compare --format csv", "report r1 --format json"):
        done = cli(*command.split())
        assert (LATE in done.stderr, LATE in done.stdout) == (True, False), command
    ledger.compare()
    assert LATE in caplog.text
    assert cli("compare", "--fail-on-regression").returncode == 0
    assert cli("audit", "--strict").returncode == 0


def test_the_page_has_the_flag_under_its_verdict_and_keeps_names_as_text(ledger):
    record(ledger, *arm("<i>", each=late(12)), *arm("control"))

    verdict = ledger.report_html().partition('id="verdict"')[2].partition("<table")[0]

    assert "in &lt;i&gt;, 24 of 40 attempts timed out" in verdict


def test_only_flags_that_touch_the_arms_rounds_and_tasks_compared_are_printed(ledger, cli):
    record(ledger, *arm("tool", each=late(12)), *arm("calm"), *arm("control"))
    record(ledger, *arm("tool", "r2"), *arm("control", "r2"))

    assert LATE in cli("compare", "--round", "r1").stdout
    for narrower in (["--arm", "calm"], ["--round", "r2"], ["--task", "t1[2-9]"]):
        assert "fair" not in cli("compare", *narrower).stdout, narrower


def test_comparing_on_one_model_clears_an_uneven_mix(ledger, cli):
    record(
        ledger,
        *arm("tool", tasks=2, models=["big", "big", "small"]),
        *arm("control", tasks=2, models=["big", "small", "small"]),
    )

    assert (
        "control ran big in 2 and small in 4 of 6 attempts, "
        "but tool ran big in 4 and small in 2 of 6 attempts"
    ) in cli("compare").stdout
    assert "fair" not in cli("compare", "--model", "big").stdout


def test_unknown_costs_bear_on_a_comparison_of_cost_but_not_of_score(ledger, cli):
    spent = [
        event("token_usage", lane_id=f"{name}-{lane}", task_id=f"t{task}", cost_usd=1)
        for name, known in (("tool", 5), ("control", 20))
        for lane in (0, 1)
        for task in range(known)
    ]
    record(ledger, *arm("tool"), *arm("control"), *spent)

    assert "30 of 40 attempts have an unknown cost" in cli("compare", "--metric", "cost").stdout
    assert "fair" not in cli("compare").stdout


def test_a_hundred_changed_tasks_are_one_line(ledger, cli):
    for name in ("control", "tool"):
        tasks = [event("task_defined", task_id=f"t{n}", payload_digest=name) for n in range(100)]
        record(ledger, *tasks, *arm(name, tasks=100))

    (line,) = cli("compare", "--format", "json").stderr.splitlines()

    assert "(task_changed): 100 tasks (t0, t1, t10 and 97 more)." in line


def test_a_flag_blocks_the_claim_of_its_own_arm_only(ledger, cli):
    record(ledger, *arm("tool", each=late(12)), *arm("calm"), *arm("control"))

    rows = ledger.claim().filter(requirement="a fair comparison")

    assert rows.select("arm", "is_met", "detail").rows() == [
        ("calm", True, "no fairness flag is raised"),
        ("tool", False, "flagged as unequal_endings"),
    ]


def test_rounds_of_copies_enter_no_count_and_are_named_as_copies(ledger, cli, tmp_path):
    for round_id in "abc":
        ledger.ingest(table(tmp_path / "t.csv"), round_id=round_id)

    done = cli("compare", "--format", "json")

    headline = json.loads(done.stdout)[0]
    assert [headline[key] for key in ("round_count", "arm_lanes", "tasks_dropped")] == [1, 2, 0]
    flag, left_out = done.stderr.splitlines()
    assert "12 of 18 attempts in baseline, 12 of 18 attempts in tool" in flag
    assert "Figures count each once; `ingest --distinct`" in flag
    assert left_out == "Left out 2 rounds whose attempts only repeat those of another round: b, c."
    assert "duplicate_attempt" in cli("report", "c").stdout
    assert ledger.report_html().count('<table class="grid') == 1


def test_one_baseline_serves_beside_other_tasks_in_each_round(ledger, tmp_path):
    baseline = table(tmp_path / "baseline.csv", ["baseline"], range(4))
    for round_id, tasks in (("a", (0, 1)), ("b", (2, 3))):
        ledger.ingest(baseline, round_id=round_id)
        ledger.ingest(table(tmp_path / f"{round_id}.csv", ["tool"], tasks), round_id=round_id)

    headline = ledger.compare().row(0, named=True)

    assert (headline["round_count"], headline["tasks_dropped"]) == (2, 0)


def test_one_unknown_cost_raises_no_flag_but_is_said(ledger, cli, tmp_path):
    costs = {"tool,t1": 1, "tool,t2": "", "baseline,t1": 1, "baseline,t2": 1}
    rows = "".join(f"{place},1,{cost}\n" for place, cost in costs.items())
    (tmp_path / "t.csv").write_text("arm,task,passed,cost\n" + rows)
    ledger.ingest(tmp_path / "t.csv")

    done = cli("compare", "--metric", "cost", "--format", "json")

    assert done.stderr.splitlines() == [
        "Left out 1 of 2 valid attempts of tool, for which cost is unknown.",
        "Left out 1 of 2 tasks, for which tool or baseline has no cost to compare: t2.",
    ]


def test_a_copy_in_the_same_round_adds_no_lane_and_no_error(ledger, cli, tmp_path):
    path = tmp_path / "tool.jsonl"
    results = [{"passed": True}, {"invalid_reason": "outage"}]
    record(ledger, *arm("control", tasks=2))
    path.write_text(
        jsonl({"event_type": "check_result", "task_id": f"t{n}"} | r for n, r in enumerate(results))
    )
    for lane_id in ("once", "twice"):
        ledger.ingest(path, round_id="r1", lane_id=lane_id, arm="tool")

    done = cli("compare", "--format", "json")

    headline = json.loads(done.stdout)[0]
    assert ledger.sql("select count(*) from attempts where arm = 'tool'").item() == 4
    assert (headline["arm_lanes"], headline["arm_excluded"]) == (1, 1)
    assert "ended in an error (1 of tool)" in done.stderr
