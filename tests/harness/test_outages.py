"""Which endings of a log are the provider's doing, and which are the agent's."""

import pytest

from ledger.harness.agents.outages import dead_servers, has_not_started, outage_in
from tests.agent_logs import init, message, process, result, write

RETRYING = {"type": "system", "subtype": "api_retry", "session_id": "s", "error_status": 529}


def claude(words):
    return [init(), message("m", 10), result(10, is_error=True, result=words)]


def codex(words):
    return [*process("t", None, {}), {"type": "turn.failed", "error": {"message": words}}]


@pytest.mark.parametrize(
    ("lines", "may_pass"),
    [
        (claude("API Error: 529 Overloaded"), True),
        (claude("API Error: Request rejected (429)"), True),
        (claude("API Error: 401 Invalid API key"), False),
        (claude("Credit balance is too low"), False),
        ([init(), RETRYING], True),
        (codex("exceeded retry limit, last status: 429 Too Many Requests"), True),
        (codex("stream disconnected before completion"), True),
        (codex("You've hit your usage limit."), False),
        (["Working.\n", "API Error: 503 Service Unavailable\n"], True),
        (["Traceback:\n", "openai.RateLimitError: slow down\n"], True),
    ],
)
def test_a_providers_failure_is_an_outage(tmp_path, lines, may_pass):
    outage = outage_in(write(tmp_path / "log", *lines), has_failed=True)

    assert outage.may_pass == may_pass


@pytest.mark.parametrize(
    "lines",
    [
        claude("Prompt is too long"),
        claude("API Error: this request appears to violate our Usage Policy"),
        codex("Codex ran out of room in the model's context window."),
        [init(), result(10, subtype="error_max_turns", is_error=True)],
        [init(), RETRYING, message("m", 10)],
        [init(), result(10, result="The bug was in how API Error: 529 is handled.")],
        [*codex("stream disconnected"), *process("t", 10, {})],
        ["FAILED test_client.py: expected API Error: 529\n"],
        ["\xff not text, and no JSON {\n"],
        [],
    ],
)
def test_what_the_agent_did_or_got_over_is_no_outage(tmp_path, lines):
    assert outage_in(write(tmp_path / "log", *lines), has_failed=True) is None


def test_plain_text_counts_only_from_a_command_that_failed(tmp_path):
    assert outage_in(write(tmp_path / "log", "API Error: 529\n"), has_failed=False) is None


@pytest.mark.parametrize(
    ("output", "exit_code", "expected"),
    [
        ("", 127, True),
        ("/bin/sh: 1: cluade: not found\n", 0, True),
        ("python3: can't open file '/agnet.py'\n", 2, True),
        ("error: unknown option '--modle'\n", 1, True),
        ("Working.\n/bin/sh: 1: rg: not found\nDone.\n", 0, False),
        ("I give up.\n", 1, False),
    ],
)
def test_a_mistyped_command_is_told_from_one_that_ran(tmp_path, output, exit_code, expected):
    assert has_not_started(write(tmp_path / "log", output), exit_code) == expected


def test_only_a_server_that_the_arm_was_given_can_be_dead(tmp_path):
    states = {"map": "failed", "search": "connected", "slow": "pending", "mail": "failed"}
    servers = [{"name": name, "status": status} for name, status in states.items()]
    log = write(tmp_path / "log", "A warning.\n", init(mcp_servers=servers))

    assert dead_servers(log, ["map", "search", "slow"]) == ["map"]
