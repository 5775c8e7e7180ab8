"""The real Claude Code and Codex, with dummy keys, a scripted model and no network."""

import json
import shutil
import sys
from dataclasses import dataclass

import pytest

from ledger import Ledger
from tests.harness.clis import codemap, offline
from tests.harness.clis.tiny import RATE_LIMIT, speaker

pytestmark = pytest.mark.slow

SERVER = codemap.COMMAND
PRIVATE = "operators-own"
LOGIN = {"accessToken": "dummy-login", "expiresAt": 4102444800000, "scopes": ["user:inference"]}


@dataclass(frozen=True)
class Program:
    agent: str
    name: str
    model: str


@dataclass(frozen=True)
class Study:
    printed: dict
    ledger: Ledger
    exchanges: list

    def rows(self, sql):
        return self.ledger.sql(sql).rows()

    def requests(self, *speakers):
        return [request for request, _, _ in self.exchanges if speaker(request) in speakers]


@pytest.fixture(
    scope="module",
    params=[
        Program("claude-code", "claude", "claude-sonnet-4-5"),
        Program("codex", "codex", "gpt-6.2-sol"),
    ],
    ids=lambda program: program.agent,
)
def program(request):
    if not shutil.which(request.param.name):
        pytest.skip(f"{request.param.name} is not on PATH; .ci/run installs it")
    if not offline.is_available():
        pytest.skip("bubblewrap cannot make a network namespace here")
    return request.param


@pytest.fixture(scope="module")
def study(program, tmp_path_factory):
    home = furnished(tmp_path_factory.mktemp("study") / "home")
    write_skill(home / "map-reading")
    options = ["--skill", home / "map-reading", "--judge", program.agent, "--max-rounds", 8]

    done, exchanges = run_study(program, home, SERVER, *options)

    assert done.returncode == 0, done.stderr
    return Study(json.loads(done.stdout), Ledger(home / "ledger"), exchanges)


def run_study(program, home, server, *options, **variables):
    command = [
        *("roundledger", "--ledger", home / "ledger", "run-study", "--battery", "tiny"),
        *("--agent", f"with_tool={program.agent}", "--agent", f"without_tool={program.agent}"),
        *("--model", program.model, "--mcp-server", f"codemap={server}"),
        *("--out-dir", home / "study", "--back-off", 0, "--json", *options),
    ]
    return offline.run(command, home, **variables)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_skill(folder):
    write(folder / "SKILL.md", f"---\nname: {folder.name}\ndescription: Helps.\n---\nLook.\n")


def furnished(home):
    """An operator's home, full of what no lane may be told. The lanes work inside it."""
    for name in ("CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md", ".codex/AGENTS.md"):
        write(home / name, PRIVATE)
    for folder in (".claude/skills", ".codex/skills", ".agents/skills", "elsewhere"):
        write_skill(home / folder / f"{PRIVATE}-skill")
    (home / ".agents/skills/linked").symlink_to(home / "elsewhere")
    server = {"command": sys.executable, "args": [codemap.__file__]}
    for name in (".claude.json", ".mcp.json"):
        write(home / name, json.dumps({"mcpServers": {PRIVATE: server}}))
    write(home / ".codex/config.toml", f'developer_instructions = "{PRIVATE}"')
    write(home / ".claude/.credentials.json", json.dumps({"claudeAiOauth": LOGIN}))
    write(home / ".codex/auth.json", json.dumps({"OPENAI_API_KEY": "dummy-login"}))
    (home / ".git").mkdir()
    return home


def test_one_command_takes_the_tiny_battery_to_a_verdict(study):
    [comparison] = study.printed["comparisons"]
    assert (study.printed["reason"], study.printed["errors"]) == ("verdict", [])
    assert (comparison["arm"], comparison["verdict"]) == ("with_tool", "better")
    assert (comparison["arm_mean"], comparison["baseline_mean"]) == (1, 0)


def test_the_judge_gives_its_verdicts_in_every_round(study):
    judged = study.rows("select count(distinct round_id) from outcomes where scorer = 'judge'")

    assert judged == [(study.printed["round_count"],)]


def test_the_use_of_the_server_and_the_skill_is_seen(study):
    used = study.rows("select distinct arm, tool, used_run_count from tool_use order by all")

    assert used == [
        ("with_tool", "codemap", 2),
        ("with_tool", "skills", 1),
        ("without_tool", "codemap", 0),
        ("without_tool", "skills", 0),
    ]


def test_a_rate_limit_is_tried_again_and_its_cost_is_kept(study):
    [limited] = {request.session for request, turn, _ in study.exchanges if turn == RATE_LIMIT}
    [paid] = [used for request, _, used in study.exchanges if used and request.session == limited]

    assert study.rows("select lane_id, reason, tokens from tries_set_aside") == [
        ("tool-2", "provider-error", paid.fresh + paid.cached + paid.output)
    ]


def test_a_lanes_tokens_with_its_sub_agents_are_those_that_the_model_sent(study):
    sent = [
        used for request, _, used in study.exchanges if speaker(request) in ("tool-1", "sub-agent")
    ]

    counted = study.rows(
        """select sum(input_tokens - cached_input_tokens), sum(cached_input_tokens),
            sum(output_tokens), bool_or(is_lower_bound)
        from token_usage where lane_id = 'tool-1'"""
    )

    assert study.requests("sub-agent")
    totals = [sum(getattr(used, kind) for used in sent) for kind in ("fresh", "cached", "output")]
    assert counted == [(*totals, False)]


def test_only_the_tool_arm_has_the_server_and_the_skill(study):
    with_tool = study.requests("tool-1", "tool-2")
    others = study.requests("control-1", "control-2", "judge-1")

    assert all(codemap.ANSWER in request.results[0] for request in with_tool if request.results)
    assert all("map-reading" in request.body for request in with_tool)
    assert not any("map-reading" in r.body or "mcp__codemap" in r.body for r in others)


def test_nothing_of_the_operators_reaches_the_model(study):
    assert not any(PRIVATE in request.body for request, _, _ in study.exchanges)


def test_a_dead_server_is_caught_before_any_request(program, tmp_path):
    dead = "sh -c 'echo The index is missing. >&2'"

    done, exchanges = run_study(program, furnished(tmp_path / "home"), dead)

    assert done.returncode
    assert "with_tool cannot start: its MCP server codemap ended" in done.stderr
    assert "The index is missing." in done.stderr
    assert exchanges == []


def test_a_login_serves_in_place_of_a_key(program, tmp_path):
    home, no_keys = furnished(tmp_path / "home"), {"ANTHROPIC_API_KEY": "", "OPENAI_API_KEY": ""}

    done, exchanges = run_study(program, home, SERVER, "--max-rounds", 1, **no_keys)

    assert {request.key for request, _, _ in exchanges} == {"dummy-login"}, done.stderr
