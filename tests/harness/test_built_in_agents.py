"""How built-in agents are set up and checked. A shell script stands in for each program."""

import json
import os
import sys
import tomllib
from pathlib import Path

import psutil
import pytest

from ledger.errors import LedgerError
from ledger.harness.agents import preflight
from ledger.harness.agents.launch import command_line, launch, states_cost
from ledger.harness.agents.settings import Agent
from ledger.harness.toml import read_toml
from tests.harness.clis import codemap
from tests.harness.clis.model import serving

CODEMAP = {"command": sys.executable, "args": [codemap.__file__]}
KEYS = {"claude-code": "ANTHROPIC_API_KEY", "codex": "OPENAI_API_KEY"}
LOGINS = {"claude-code": ".claude/.credentials.json", "codex": ".codex/auth.json"}

each_agent = pytest.mark.parametrize("name", KEYS)


@pytest.fixture(autouse=True)
def _operator(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "CLAUDE_", "OPENAI_", "CODEX_")):
            monkeypatch.delenv(name)
    for name in ("claude", "codex"):
        write(tmp_path / "bin" / name, f"#!/bin/sh\necho {name} 1.2.3\n").chmod(0o755)
    for key in KEYS.values():
        monkeypatch.setenv(key, f"secret-{key}")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path / "operator"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def agent(name="codex", **settings):
    return Agent.model_validate({"agent": name, **settings})


def shell_server(script, **more):
    return {"codemap": {"command": "sh", "args": ["-c", script], **more}}


def refusal(settings):
    with pytest.raises(LedgerError) as caught:
        preflight.check(settings, "the arm a")
    return str(caught.value)


def test_a_shell_command_is_run_as_it_is_and_not_checked(home):
    settings = Agent(command="no-such-agent --go")

    started = launch(settings, home, 1.0)

    assert started.command == ["/bin/sh", "-c", "no-such-agent --go"]
    assert started.environment == dict(os.environ)
    assert command_line(settings) == "no-such-agent --go"
    assert (preflight.check(settings, "the arm a"), states_cost(settings)) == (None, None)


@each_agent
def test_an_agent_gets_its_own_key_and_only_the_variables_that_it_needs(name, home, monkeypatch):
    for variable in ("GITHUB_TOKEN", "ANTHROPIC_MODEL", "LC_TIME", "https_proxy", "MAP_A", "DEPTH"):
        monkeypatch.setenv(variable, "set")

    environment = launch(agent(name, pass_env=["DEPTH", "MAP_*"]), home, None).environment

    given = {variable for variable, value in environment.items() if value == "set"}
    assert given == {"LC_TIME", "https_proxy", "MAP_A", "DEPTH"}
    assert {value for value in environment.values() if "secret" in value} == {
        f"secret-{KEYS[name]}"
    }
    assert not any("secret" in path.read_text() for path in home.rglob("*") if path.is_file())


@each_agent
def test_a_login_is_copied_only_where_there_is_no_key(name, home, tmp_path, monkeypatch):
    login = write(tmp_path / "operator" / LOGINS[name], "{}")
    (tmp_path / "second").mkdir()

    launch(agent(name), home, None)
    monkeypatch.delenv(KEYS[name])
    launch(agent(name), tmp_path / "second", None)

    assert [path.parts[-3] for path in tmp_path.glob(f"*/[!.]*/{login.name}")] == ["second"]
    assert preflight.check(agent(name), "the arm a") == "1.2.3"


def test_claude_code_is_told_the_budget_and_allowed_each_server(home):
    started = launch(agent("claude-code", mcp_servers={"code.map": CODEMAP}), home, 2.5)

    assert started.command[-2:] == ["--max-budget-usd", "2.5"]
    settings = json.loads((home / "claude/settings.json").read_text())
    assert "mcp__code_map" in settings["permissions"]["allow"]


def test_any_text_survives_in_the_settings_of_codex(home):
    text = 'a "b" \\ \n \x7f é 🙂'

    launch(agent(mcp_servers=shell_server(text, env={"A.B": text})), home, None)

    server = tomllib.loads((home / "codex/config.toml").read_text())["mcp_servers"]["codemap"]
    assert (server["args"], server["env"]) == (["-c", text], {"A.B": text})


@each_agent
def test_the_recorded_command_tells_settings_apart_and_holds_no_secret(name, tmp_path):
    variants = [
        {},
        {"model": "m"},
        {"skills": [str(tmp_path)]},
        {"mcp_servers": shell_server("serve --key secret", env={"KEY": "secret"})},
        {"mcp_servers": shell_server("serve --fast")},
        {"mcp_servers": {"codemap": {"url": "http://127.0.0.1/?key=secret"}}},
    ]

    lines = {command_line(agent(name, **variant)) for variant in variants * 2}

    assert len(lines) == len(variants)
    assert not any("secret" in line for line in lines)


def test_a_servers_paths_start_at_the_file_of_settings_and_load_back(tmp_path):
    write(tmp_path / "serve.py")
    (tmp_path / "python").symlink_to(sys.executable)
    text = """agent = "codex"
        skills = ["bin"]
        mcp_servers.codemap = {command = "./python", args = ["./serve.py", ".", "./src"]}"""

    settings = read_toml(Agent, write(tmp_path / "arms.toml", text), LedgerError)

    server = settings.mcp_servers["codemap"]
    assert server.command == f"{tmp_path}/python"
    assert server.args == [f"{tmp_path}/serve.py", ".", "./src"]
    assert Agent.model_validate(settings.model_dump(mode="json")) == settings


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('mcp_servers.codemap.url = "localhost:80"', "should start with http://"),
        ('skills = ["bin", "bin"]', "two skills whose folders have the same name"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, line, cause):
    with pytest.raises(LedgerError, match=cause):
        read_toml(Agent, write(tmp_path / "arms.toml", f'agent = "codex"\n{line}'), LedgerError)


def test_a_missing_program_is_named_with_its_package(monkeypatch, home):
    monkeypatch.setenv("PATH", str(home))

    assert refusal(agent()) == (
        "The arm a cannot start: codex is not on PATH.\n"
        "Install it, for example with `npm install --global @openai/codex`."
    )


def test_a_program_that_does_not_start_is_quoted(tmp_path):
    write(tmp_path / "bin/claude", "#!/bin/sh\necho no native binary >&2; exit 1\n")

    assert "exit status 1.\nIts last output was:\n  no native binary" in refusal(
        agent("claude-code")
    )


@each_agent
def test_an_agent_needs_a_key_or_a_login(name, monkeypatch):
    monkeypatch.setenv(KEYS[name], "")

    assert f"{LOGINS[name]}.\nSet {KEYS[name]}, or run" in refusal(agent(name))


def test_an_edited_skill_makes_another_command(home):
    skilled = agent(skills=[str(write(home / "SKILL.md", "Look.").parent)])
    before = command_line(skilled)

    write(home / "SKILL.md", "Look twice.")

    assert command_line(skilled) != before


def test_a_skill_needs_its_file_and_a_passed_variable_a_value(home):
    assert f"the skill {home} has no SKILL.md" in refusal(agent(skills=[str(home)]))
    assert "NO_SUCH_NAME is not set" in refusal(agent(pass_env=["NO_SUCH_NAME"]))


def test_a_server_is_tried_in_an_empty_folder_with_what_the_agent_would_give_it(monkeypatch):
    monkeypatch.setenv("PASSED", "a")
    monkeypatch.setenv("KEPT", "b")
    script = f"""[ "$PASSED$KEPT$OWN$(ls -A)" = ac ] || exit
        echo Starting.; exec {sys.executable} {codemap.__file__}"""
    settings = agent(mcp_servers=shell_server(script, env={"OWN": "c"}), pass_env=["PASSED"])

    assert preflight.check(settings, "the arm a") == "1.2.3"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("seq 50 >&2", "ended without answering initialize.\nIts last output was:\n  41\n"),
        ("""read a; echo '{"id": "initialize", "error": "old"}'""", 'with the error "old"'),
        ("""read a; echo '{"id": "initialize", "result": {}}'""", "without answering tools/list"),
        (f"{sys.executable} {codemap.__file__} | sed -u 's/\\[.*]/[]/'", "lists no tools"),
    ],
)
def test_a_server_that_fails_is_named_with_the_cause(script, cause):
    message = refusal(agent(mcp_servers=shell_server(script)))

    assert message.startswith("The arm a cannot start: its MCP server codemap ")
    assert cause in message


def test_a_server_that_does_not_exist_is_named():
    servers = {"codemap": {"command": "no-such-server"}}

    assert "cannot start no-such-server: No such file" in refusal(agent(mcp_servers=servers))


def test_a_silent_server_is_ended_with_its_children(tmp_path, monkeypatch):
    monkeypatch.setattr(preflight, "START_SECONDS", 1)
    script = f"setsid sleep 60 & echo $$ $! > {tmp_path}/pids; exec sleep 60"

    assert "did not answer initialize in time" in refusal(agent(mcp_servers=shell_server(script)))

    pids = map(int, Path(tmp_path, "pids").read_text().split())
    assert not any(is_alive(pid) for pid in pids)


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("streams", [False, True])
def test_a_server_at_a_url_must_answer_too(streams):
    with serving(codemap.OverHttp(streams)) as server:
        settings = agent(mcp_servers={"codemap": {"url": server.url}})
        assert preflight.check(settings, "the arm a") == "1.2.3"

    assert "its MCP server codemap cannot be reached" in refusal(settings)
