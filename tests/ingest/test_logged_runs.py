"""What an agent's log says of its run: how it ended, and which tools it had."""

from tests.agent_logs import call, init, kept, message, meta, process, result, rollout, turn, write

SKILL_ERROR = "ERROR codex: failed to load skill /home/a b/skills/{}/SKILL.md: no frontmatter\n"
SERVER_ERROR = "MCP client for `index` failed to start: connection closed"


def ingest_lanes(ledger, tmp_path, logs):
    for lane, lines in logs.items():
        write(tmp_path / f"r1/transcripts/{lane}.log", *lines)
    write(tmp_path / "r1/round.json", {"round_id": "r1"})
    assert ledger.ingest(tmp_path / "r1", distinct=True).problems == []


def servers(**statuses):
    return [{"name": name, "status": status} for name, status in statuses.items()]


def attached(**attachment):
    return {"type": "attachment", "sessionId": "s", "attachment": attachment}


def test_a_log_says_how_its_run_ended(ledger, tmp_path):
    logs = {
        "done": [init(), result(10, duration_ms=1500), init(), result(20, duration_ms=500)],
        "outage": [init(), result(0, is_error=True, api_error_status=429)],
        "turns": [init(), result(10, subtype="error_max_turns", is_error=True)],
        "killed": [init(), result(10), message("a", 5)],
        "session": [kept("a", 5), kept("b", 5, second=7, content=[], stop_reason="end_turn")],
        "mute": [kept("a", 5, content=[])],
        "failed": [*process("t", None), {"type": "turn.failed"}],
        "thread": [meta("t"), rollout("turn_context", model="small"), *turn("1")],
    }

    ingest_lanes(ledger, tmp_path, logs)

    runs = ledger.sql("select lane_id, run_key, ending, seconds, model from logged_runs").rows()
    assert {lane: tuple(rest) for lane, *rest in runs} == {
        "done": ("s", "finished", 2, "big"),
        "outage": ("s", "error", None, "big"),
        "turns": ("s", "limit", None, "big"),
        "killed": ("s", "cut_short", None, "big"),
        "session": ("s", "finished", 7, "big"),
        "mute": ("s", None, None, "big"),
        "failed": ("t", "error", None, None),
        "thread": ("t", "finished", None, "small"),
    }


def test_a_tool_that_failed_to_load_is_flagged_by_name(ledger, tmp_path):
    quoted = {"command": "cat old.log", "aggregated_output": SERVER_ERROR}
    logs = {
        "stream": [init(mcp_servers=servers(index="failed", docs="connected"))],
        "session": [
            attached(type="deferred_tools_delta", failedMcpServers=[{"name": "index"}]),
            kept("a", 5),
        ],
        "exec": [
            *map(SKILL_ERROR.format, ("tune", "plot")),
            *process("t", 10),
            {"type": "error", "message": SERVER_ERROR},
        ],
        "quoting": [*process("t", 10, quoted)],
        "slow": [init(mcp_servers=servers(index="pending", **{"claude.ai Mail": "needs-auth"}))],
    }

    ingest_lanes(ledger, tmp_path, logs)

    flags = (
        "select lane_id, detail from evidence_flags where flag = 'tool_unavailable' order by all"
    )
    assert ledger.sql(flags).rows() == [
        ("exec", "could not load the MCP server index, nor the skills plot, tune"),
        ("session", "could not load the MCP server index"),
        ("stream", "could not load the MCP server index"),
    ]


def test_a_log_says_which_tools_it_loaded(ledger, tmp_path):
    text = "### Available skills\n- tune: Tunes. (file: a)\n### How to use\n- Discovery: Look."
    logs = {
        "a": [init(mcp_servers=servers(index="connected", docs="pending"), skills=["plot"])],
        "b": [attached(type="skill_listing", content="- kit:plot: Plots.\n- tune"), kept("a", 5)],
        "c": [meta("t"), rollout("response_item", role="user", content=[{"text": text}])],
    }

    ingest_lanes(ledger, tmp_path, logs)

    offered = "select lane_id, tool_kind, tool_name, is_available from offered_tools order by all"
    assert ledger.sql(offered).rows() == [
        ("a", "mcp_server", "docs", None),
        ("a", "mcp_server", "index", True),
        ("a", "skill", "plot", True),
        ("b", "skill", "kit:plot", True),
        ("b", "skill", "tune", True),
        ("c", "skill", "tune", True),
    ]


def test_a_rollouts_mcp_call_has_its_servers_name_and_its_failure(ledger, tmp_path):
    ended = {"type": "McpToolCall", "id": "c1", "status": "failed"}
    lines = [
        call("c1", "find", namespace="mcp__index"),
        rollout("event_msg", type="item_completed", item=ended),
        rollout("response_item", type="function_call_output", call_id="c1", output="no match"),
    ]

    ledger.ingest(write(tmp_path / "rollout", meta("t"), *lines))

    calls = ledger.sql("select tool, is_failed from tool_calls")
    assert calls.rows() == [("mcp__index__find", True)]
