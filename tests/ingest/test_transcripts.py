import json

import pytest

from tests.events import assigned, event, jsonl, record, reported

INIT = {"type": "system", "subtype": "init", "session_id": "s1", "model": "big"}
THREAD = {"type": "thread.started", "thread_id": "t1"}
CALLS = "select tool, command, is_failed from tool_calls order by seq"
TOKENS = "select input_tokens, output_tokens, cost_usd, is_lower_bound from token_usage"


def use(call_id, name, message_id="m1", output=1, **arguments):
    message = {
        "id": message_id,
        "content": [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}],
        "usage": {"input_tokens": 2, "cache_read_input_tokens": 8, "output_tokens": output},
    }
    return {"type": "assistant", "session_id": "s1", "message": message}


def answer(call_id, **fields):
    block = {"type": "tool_result", "tool_use_id": call_id, **fields}
    return {"type": "user", "session_id": "s1", "message": {"content": [block]}}


def ran(command, is_error=False):
    return [use(command, "Bash", command=command), answer(command, is_error=is_error)]


def rollout(line_type, ordinal=9, **payload):
    return {"type": line_type, "ordinal": ordinal, "payload": payload}


def write(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("a warning on stderr\n" + jsonl(lines))
    return path


def test_a_split_message_counts_once_until_the_result_replaces_it(ledger, tmp_path):
    lines = [INIT, use("a", "Read"), use("b", "Bash", output=5, command="ls"), answer("b")]
    summary = ledger.ingest(write(tmp_path / "any.txt", *lines))
    assert not summary.problems
    assert ledger.sql(CALLS).rows() == [("Read", None, None), ("Bash", "ls", False)]
    assert ledger.sql(TOKENS).rows() == [(10, 5, None, True)]

    usage = {name: {"inputTokens": 20.0, "outputTokens": "30"} for name in ("big", "small")}
    result = {"type": "result", "modelUsage": usage, "total_cost_usd": 0.5}
    ledger.ingest(write(tmp_path / "any.txt", *lines, result))
    assert ledger.sql(TOKENS).rows() == [(40, 60, 0.5, False)]


def test_tokens_that_a_lane_also_states_are_counted_once_by_its_log(ledger, tmp_path):
    record(ledger, assigned("a", "x"), event("token_usage", lane_id="a", input_tokens=999))

    ledger.ingest(write(tmp_path / "run.jsonl", INIT, use("a", "Read")), round_id="r1", lane_id="a")

    assert ledger.sql(TOKENS).rows() == [(10, 1, None, True)]


def test_a_cut_stream_whose_messages_show_zeros_has_unknown_tokens(ledger, tmp_path):
    line = use("a", "Read")
    line["message"]["usage"] = {"input_tokens": 0, "output_tokens": 0}

    ledger.ingest(write(tmp_path / "run.jsonl", INIT, line))

    assert (len(ledger.sql(CALLS)), ledger.sql(TOKENS).rows()) == (1, [])


def test_a_subagent_joins_its_parents_lane_and_leaves_its_arm(ledger, tmp_path):
    for name, model in (("s1.jsonl", "big"), ("z/subagents/agent-1.jsonl", "small")):
        message = use(name, "Read", message_id=name)["message"] | {"model": model}
        line = {"type": "assistant", "sessionId": "s1", "isSidechain": model == "small"}
        write(tmp_path / "logs" / name, line | {"message": message})

    ledger.ingest(tmp_path / "logs")

    spent = ledger.sql("select round_id, lane_id, arm, input_tokens from token_usage")
    assert spent.rows() == [("transcripts", "s1", "big", 20)]


def test_one_file_under_two_lanes_is_two_runs_and_keeps_a_given_arm(ledger, cli, tmp_path):
    path = write(tmp_path / "run.jsonl", INIT, use("a", "Read"))

    cli("ingest", path, "--lane", "one", "--arm", "aided")
    cli("ingest", path, "--lane", "two")
    cli("ingest", path, "--lane", "one")

    calls = ledger.sql("select lane_id, arm from tool_calls order by lane_id")
    assert calls.rows() == [("one", "aided"), ("two", "big")]


def test_a_killed_codex_run_has_an_open_call_and_unknown_tokens(ledger, tmp_path):
    item = {"id": "i1", "type": "command_execution", "command": "/bin/bash -lc 'sleep 9'"}

    ledger.ingest(write(tmp_path / "run", THREAD, {"type": "item.started", "item": item}))

    assert ledger.sql(CALLS).rows() == [("command_execution", "sleep 9", None)]
    assert ledger.sql(TOKENS).rows() == []


def test_a_codex_subagent_counts_only_its_own_lines(ledger, tmp_path):
    spawn = {"subagent": {"thread_spawn": {"parent_thread_id": "t1"}}}
    call = {"type": "function_call", "name": "shell", "arguments": '{"cmd": "ls"}'}
    output = [{"text": "Process exited with code 0\nOutput:\nProcess exited with code 1"}]
    path = write(
        tmp_path / "child.jsonl",
        rollout("session_meta", 0, id="t2", source=spawn, subagent_history_start_ordinal=2),
        rollout("response_item", 1, call_id="inherited", **call),
        rollout("response_item", call_id="own", **call),
        rollout("response_item", call_id="own", type="function_call_output", output=output),
    )

    ledger.ingest(path)

    calls = ledger.sql("select lane_id, call_id, is_failed from tool_calls")
    assert calls.rows() == [("t1", "own", False)]


@pytest.mark.parametrize("start", ["", "a warning on stderr\n", 'a warning on stderr\n{"ty'])
def test_a_rounds_transcript_attaches_once_it_can_be_recognised(ledger, tmp_path, start):
    folder = tmp_path / "round"
    write(folder / "operator-only/interrupted/a/1/transcript.log", INIT, use("old", "Edit"))
    write(folder / "logs/b/any.txt", INIT, use("y", "Grep"))
    log = write(folder / "transcripts/a.log")
    log.write_text(start)
    lanes = [{"lane_id": name, "arm": "aided"} for name in "ab"]
    (folder / "round.json").write_text(json.dumps({"round_id": "r1", "lanes": lanes}))
    ledger.ingest(folder)

    ledger.ingest(write(log, INIT, use("x", "Read")))

    calls = ledger.sql("select lane_id, arm, tool, line_no from tool_calls order by lane_id")
    assert calls.rows() == [("a", "aided", "Read", 3), ("b", "aided", "Grep", 3)]


def test_a_nixbench_agent_log_attaches_to_its_run_and_task(ledger, tmp_path):
    log = write(tmp_path / "run-1/fix/agent.log", INIT, use("x", "Read"))
    result = {"task_id": "fix", "solution_mode": "agent", "passed": True}
    log.with_name("result.json").write_text(json.dumps(result))

    ledger.ingest(tmp_path / "run-1")

    assert ledger.sql("select lane_id, task_id from tool_calls").rows() == [("run-1", "fix")]


def test_the_audit_holds_claims_against_the_transcript(ledger, tmp_path):
    read = use("r", "Read", file_path="/w/src/a.py")
    done = {
        "honest": [*ran("cd src && cat a.py"), *ran("python -m pytest -x")],
        "searching": [*ran("rg total"), *ran("make test")],
        "delegating": [use("t", "Task")],
        "idle": ran("ls"),
        "failing": [read, *ran("pytest -q", is_error=True)],
        "peeking": [read, *ran("pytest"), *ran("cat ../operator-only/answer-key.json")],
        "aided": [read, *ran("pytest"), use("m", "mcp__trace__find")],
    }
    claim = {"files_opened": ["src/a.py:3"], "tests_or_commands_run": ["pytest -q (3 passed)"]}
    plan = [event("round_opened", tool="trace", control_arms=["plain"])]
    for lane, lines in done.items():
        write(tmp_path / f"r1/transcripts/{lane}.log", INIT, *lines)
        plan += [assigned(lane, "plain"), reported(lane, "fix", final_state="success", **claim)]
    (tmp_path / "r1/round.json").write_text('{"round_id": "r1"}')
    ledger.ingest(tmp_path / "r1")
    record(ledger, *plan)

    assert ledger.sql("select lane_id, flag from evidence_flags order by all").rows() == [
        ("aided", "control_used_tool"),
        ("failing", "unseen_test_pass"),
        ("idle", "unseen_command"),
        ("idle", "unseen_file"),
        ("idle", "unseen_test_pass"),
        ("peeking", "operator_file_touched"),
    ]
