"""The fairness flags that rest on how an arm was set up, and on what its logs show."""

import pytest

from tests.events import checked, event, jsonl, record
from tests.ingest.inspect_logs import header, sample, write_eval
from tests.studies import arm, details, session_log, trial

SERVER = {"mcp_servers": [{"name": "code-map", "command": "serve"}]}


def test_a_label_over_two_configurations_names_the_settings_that_differ(ledger, cli, tmp_path):
    for day, effort in (("mon", "low"), ("tue", "high")):
        agent = {"kwargs": {"effort": effort, "turns": 9}}
        ledger.ingest(trial(tmp_path / day / "a", "fix", agent=agent), round_id=day, arm="tool")
        ledger.ingest(trial(tmp_path / day / "b", "fix"), round_id=day, arm="control")

    assert details(ledger, "arm_changed") == [
        "tool covers 2 configurations: effort=high in 1, effort=low in 1 of its 2 attempts"
    ]
    assert "arm_changed" in cli("compare").stdout
    assert "arm_changed" not in cli("compare", "--round", "tue").stdout


@pytest.mark.parametrize(("control_cpus", "is_flagged"), [((2, 8), False), ((2, 2), True)])
def test_sandboxes_count_only_where_the_arms_on_a_task_had_different_ones(
    ledger, tmp_path, control_cpus, is_flagged
):
    for name, cpus in (("tool", (2, 8)), ("control", control_cpus)):
        for task, count in zip(("fix", "build"), cpus, strict=True):
            trial(tmp_path / name, task, environment={"override_cpus": count})
        ledger.ingest(tmp_path / name, arm=name)

    said = "tool ran in different sandboxes: sandbox.cpus=8 in 1 of its 2 attempts"
    assert details(ledger, "arm_changed") == [said] * is_flagged


def test_arms_that_their_harness_named_may_differ_in_model(ledger, tmp_path):
    for model in ("a", "b"):
        ledger.ingest(trial(tmp_path / model, "fix", agent={"model_name": model}))

    assert ledger.sql("select count(distinct model) from lanes").item() == 2
    assert ledger.audit().is_empty()


@pytest.mark.parametrize(
    ("agent", "calls", "unused"),
    [
        (SERVER, [("Bash", "ls")], "its MCP server code-map"),
        (SERVER, [("mcp__code_map__find", "")], None),
        (SERVER, [], None),
        ({"skills": ["skills/pdf"]}, [("Bash", "cat a.pdf")], "its skill pdf"),
        ({"skills": ["pdf", "csv"]}, [("Bash", "ls")], "any of its 2 skills"),
        ({"skills": ["pdf", "csv"]}, [("Skill", "")], None),
        ({"skills": ["pdf"]}, [("Bash", "cat /home/pdf/SKILL.md")], None),
    ],
)
def test_a_configured_tool_is_unused_only_if_calls_are_on_record(
    ledger, tmp_path, agent, calls, unused
):
    ledger.ingest(trial(tmp_path / "a", "fix", calls, agent=agent), arm="aided")
    ledger.ingest(trial(tmp_path / "b", "fix", [("Bash", "ls")]), arm="plain")

    said = [f"aided used {unused} in 0 of 1 run with calls on record"] if unused else []
    assert details(ledger, "tool_unused") == said


def logged(ledger, tmp_path, lane_id, *calls, **init):
    path = tmp_path / f"{lane_id}.jsonl"
    path.write_text(jsonl(session_log(lane_id, calls, init)))
    ledger.ingest(path, round_id="r1", lane_id=lane_id, arm=lane_id[:-2])


@pytest.mark.parametrize(
    ("call", "is_used"),
    [
        (("mcp__trace__find", ""), True),
        (("Bash", "cd src && ./bin/trace find x"), True),
        (("Bash", "grep traceback /work/trace/log"), False),
    ],
)
def test_one_use_of_the_rounds_tool_in_any_lane_is_enough(ledger, tmp_path, call, is_used):
    record(ledger, event("round_opened", tool="trace", control_arms=["plain"]))
    logged(ledger, tmp_path, "plain-1", ("Bash", "ls"))
    logged(ledger, tmp_path, "aided-1", ("Bash", "ls"))
    logged(ledger, tmp_path, "aided-2", call)

    said = [] if is_used else ["aided used trace in 0 of 2 runs with calls on record"]
    assert details(ledger, "tool_unused") == said


@pytest.mark.parametrize(
    ("status", "flag"), [("connected", "tool_unused"), ("failed", "tool_unavailable")]
)
def test_a_server_that_one_arms_log_offers_is_unused_or_unavailable_but_not_both(
    ledger, cli, tmp_path, status, flag
):
    servers = [{"name": "trace", "status": status}]
    logged(ledger, tmp_path, "aided-1", ("Bash", "ls"), skills=["stock"], mcp_servers=servers)
    logged(ledger, tmp_path, "plain-1", ("Bash", "ls"), skills=["stock"])

    assert ledger.audit()["flag"].to_list() == [flag]
    assert f"({flag})" in cli("report", "r1").stdout


def test_a_lane_that_names_no_model_has_that_of_its_log(ledger, tmp_path):
    for lane_id, model in (("aided-1", "big"), ("plain-1", "small")):
        logged(ledger, tmp_path, lane_id, ("Bash", "ls"), model=model)
        record(ledger, checked(lane_id, "fix", passed=True))

    assert details(ledger, "unbalanced_models") == [
        "aided ran big in 1 of 1 attempts, but plain ran small in 1 of 1 attempts"
    ]


def test_a_log_with_no_result_is_known_as_a_copy_in_either_round(ledger, tmp_path):
    logged(ledger, tmp_path, "aided-1", ("Bash", "ls"))
    ledger.ingest(tmp_path / "aided-1.jsonl", round_id="r2", lane_id="again", arm="aided")

    assert details(ledger, "duplicate_attempt") == [
        "the logged run is the same as in lane aided-1 of round r1"
    ]
    assert ledger.audit("r2").equals(ledger.audit())
    assert ledger.audit("r1")["detail"].to_list() == [
        "the logged run is repeated in lane again of round r2"
    ]


def test_excluding_the_attempt_whose_tool_failed_lifts_the_block_on_the_claim(ledger, tmp_path):
    record(ledger, *arm("control", tasks=2), *arm("tool", tasks=2))
    path, init = tmp_path / "log.jsonl", {"mcp_servers": [{"name": "trace", "status": "failed"}]}
    path.write_text(jsonl(session_log("s", [("Bash", "ls")], init)))
    ledger.ingest(path, round_id="r1", lane_id="tool-0", task_id="t1")

    def fairness():
        return ledger.claim().filter(requirement="a fair comparison")["detail"].item()

    assert fairness() == "flagged as tool_unavailable"
    ledger.exclude("r1", lane_id="tool-0", task_id="t1", reason="no server")
    assert fairness() == "no fairness flag is raised"


@pytest.mark.parametrize(("second", "flags"), [("essays", []), ("sums", ["task_changed"])])
def test_one_sample_id_is_one_task_only_within_a_benchmark(ledger, tmp_path, second, flags):
    for number, benchmark in enumerate(("sums", second)):
        path, asked = tmp_path / f"{number}.eval", sample(1, input=f"question {number}")
        write_eval(path, header(f"log{number}", task=benchmark), asked)
        ledger.ingest(path)

    assert ledger.audit()["flag"].to_list() == flags
