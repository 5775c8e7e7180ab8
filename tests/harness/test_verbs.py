import json
import shutil
from pathlib import Path

import pytest

from ledger.errors import LedgerError
from ledger.harness.rounds import fixtures, workspaces
from ledger.harness.rounds.battery import load
from ledger.harness.rounds.fixtures import DETERMINISTIC, commit_in, git
from ledger.harness.rounds.init import initialise

FILES = {
    "calc/calc.py": "def add(a, b):\n    return a - b\n",
    "seed.py": "SEEDED = True\n",
    "change.patch": "a diff\n",
    "checks/fix/check.sh": "echo CANARY\n",
    "checks/fix/cases.txt": "CANARY\n",
    "battery.toml": """
name = "small"
tool = "sextant"
lanes_per_arm = 1
fixtures = [{repo_id = "calc", url = "calc"}]
arms = [
    {name = "aided", uses_tool = true, rule = "Use sextant.", command = "echo CANARY"},
    {name = "unaided", lane_prefix = "control"},
]

[[tasks]]
task_id = "fix"
repo_id = "calc"
mode = "patch"
title = "Fix it"
prompt = "Sums are wrong."
payload_files = ["change.patch"]
seeded_files = [{source = "seed.py", path = "tests/test_seed.py"}]
check = {script = "checks/fix/check.sh"}
answer_key.expected_files = ["CANARY.py"]
answer_key.expected_points = ["CANARY"]
answer_key.expected_symbols = ["CANARY"]
""",
}


@pytest.fixture
def battery(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "battery" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "battery" / name).write_text(text)
    return tmp_path / "battery"


def begin(battery):
    home = battery.parent
    assert fixtures.fetch(battery, home / "fixtures")["ok"]
    folders = {"fixtures_dir": home / "fixtures", "lane_fixtures_dir": home / "lanes"}
    initialise(load(battery), home / "round", round_id="r1", **folders)
    return home / "round"


def commit(repo, text):
    git(repo, "init")
    (repo / "calc.py").write_text(text)
    git(repo, "add", "--all")
    git(repo, "commit", "-m", text, **DETERMINISTIC)
    return commit_in(repo)


def test_the_verbs_go_from_a_battery_to_a_report_without_a_ledger(cli, battery, ledger, tmp_path):
    fetched = cli("fetch-fixtures", "--battery", battery, "--json")
    cli("init", "--battery", battery, "--out-dir", "round", "--round-id", "r1")
    bare = cli("prepare-lane-fixtures", "--write", "--round-file", "round/round.json")
    cli("prepare-lane-fixtures", "--round-file", "round/round.json", "--write", "copy.json")
    scored = cli("score", "--runs-dir", "round/lane-results", "--output", "report.json")

    assert json.loads(fetched.stdout)["results"][0]["status"] == "cloned"
    assert (bare.returncode, scored.returncode) == (0, 0)
    assert (tmp_path / ".m1nd-benchmark-fixtures/real-world-lanes/r1/control-1/calc").is_dir()
    assert json.loads((tmp_path / "copy.json").read_text())["ok"]
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["template_like_lanes"] == ["aided-1", "control-1", "judge-1"]
    assert report["problems"] == []
    assert not Path(ledger.path).exists()


def test_a_plain_folder_always_gives_the_same_commit_and_is_left_alone(battery, tmp_path):
    fixtures.fetch(battery, tmp_path / "one")
    fixtures.fetch(battery, tmp_path / "two")

    assert commit_in(tmp_path / "one/calc") == commit_in(tmp_path / "two/calc") is not None
    assert [path.name for path in (battery / "calc").iterdir()] == ["calc.py"]


def test_nothing_secret_reaches_a_public_file(battery):
    root = begin(battery)
    workspaces.prepare(root / "round.json")

    files = [path for path in root.rglob("*") if path.is_file()]
    holders = {path.relative_to(root).parts[0] for path in files if "CANARY" in path.read_text()}
    assert holders == {"operator-only"}
    assert (root / "operator-only/checks/fix/cases.txt").exists()


def test_each_prompt_tells_only_what_its_lane_may_know(battery):
    prompts = {path.stem: path.read_text() for path in begin(battery).glob("lane-prompts/*")}

    assert "m1nd_call" in prompts["aided-1"]
    assert "m1nd_call" not in prompts["control-1"]
    assert f"--stream {battery.parent}/round/event-streams/control-1.jsonl" in prompts["control-1"]
    assert not [word for word in ("aided", "control", "sextant") if word in prompts["judge-1"]]


@pytest.mark.parametrize(
    "name", ["event-streams/aided-1.jsonl", "lane-results/aided-1.json", "transcripts/aided-1.log"]
)
def test_init_never_overwrites_a_round_that_has_begun(battery, name):
    root = begin(battery)
    plan = (root / "round.json").read_text()
    (root / name).parent.mkdir(exist_ok=True)
    with (root / name).open("a") as file:
        file.write("{}\n")

    with pytest.raises(LedgerError, match="has begun"):
        begin(battery)

    assert (root / "round.json").read_text() == plan


def test_a_round_that_has_not_begun_is_replaced_with_its_lanes(battery):
    begin(battery)
    (battery / "battery.toml").write_text(FILES["battery.toml"].replace('"control"', '"plain"'))

    results = {path.stem for path in begin(battery).glob("lane-results/*")}

    assert results == {"aided-1", "plain-1", "judge-1"}


def test_a_checkout_is_at_the_lock_with_seeds_and_without_remote_or_future(battery, tmp_path):
    locked = commit(battery / "calc", "broken")
    root = begin(battery)
    later = commit(battery / "calc", "fixed")
    fixtures.fetch(battery, tmp_path / "fixtures", update=True)
    shutil.rmtree(battery)

    prepared = workspaces.prepare(root / "round.json")

    checkout = tmp_path / "lanes/r1/aided-1/calc"
    assert prepared["ok"]
    assert (commit_in(tmp_path / "fixtures/calc"), commit_in(checkout)) == (later, locked)
    assert (commit_in(checkout, later), git(checkout, "remote")) == (None, "")
    assert (checkout / "tests/test_seed.py").read_text() == FILES["seed.py"]


def test_a_pinned_commit_is_fetched_and_a_missing_one_fails(battery, tmp_path):
    pinned = commit(battery / "calc", "broken")
    commit(battery / "calc", "fixed")
    for name, wanted in (("found", pinned[:10]), ("missing", "0123456789")):
        text = FILES["battery.toml"].replace('url = "calc"', f'url = "calc", commit = "{wanted}"')
        (battery / "battery.toml").write_text(text)
        assert fixtures.fetch(battery, tmp_path / name)["ok"] == (name == "found")

    assert commit_in(tmp_path / "found/calc") == pinned
    assert list((tmp_path / "missing").iterdir()) == []


def test_a_moved_checkout_fails_until_its_lane_is_forced(cli, battery, tmp_path):
    round_file = begin(battery) / "round.json"
    workspaces.prepare(round_file)
    commit(tmp_path / "lanes/r1/aided-1/calc", "moved")
    (tmp_path / "lanes/r1/control-1/calc/work.txt").touch()

    done = cli("prepare-lane-fixtures", "--round-file", round_file, "--json")

    assert (done.returncode, json.loads(done.stdout)["ok"]) == (1, False)
    assert workspaces.prepare(round_file, force=True, lanes=["aided-1"])["ok"]
    assert (tmp_path / "lanes/r1/control-1/calc/work.txt").exists()


def test_force_deletes_nothing_but_checkouts_under_the_lane_root(battery, tmp_path):
    root = begin(battery)
    commit(battery / "calc", "mine")
    notes = tmp_path / "lanes/r1/control-1/calc/notes.txt"
    notes.parent.mkdir(parents=True)
    notes.touch()
    (tmp_path / "lanes/r1/aided-1").symlink_to(battery)

    assert not workspaces.prepare(root / "round.json", force=True)["ok"]
    assert notes.exists()
    assert (battery / "calc/calc.py").read_text() == "mine"


def test_prompts_follow_the_lanes_to_another_folder(battery, tmp_path):
    root = begin(battery)

    workspaces.prepare(root / "round.json", tmp_path / "other")

    assert f"{tmp_path}/other/r1/aided-1/calc" in (root / "lane-prompts/aided-1.md").read_text()


def test_score_takes_results_from_elsewhere_under_another_id(ledger, battery, tmp_path):
    root = begin(battery)
    (tmp_path / "runs").mkdir()
    shutil.copy(root / "lane-results/aided-1.json", tmp_path / "runs")

    report = ledger.score(tmp_path / "runs", round_root=root, round_id="again")

    assert (report["round_id"], report["lane_result_count"]) == ("again", 1)
    assert report["event_capture_present"]


def test_score_gives_the_real_rounds_published_figures(ledger, shared):
    root = shared / "rounds" / "real-world-v2"

    report = ledger.score(root / "lane-results")

    assert report["arms"] == json.loads((root / "published-report.json").read_text())["arms"]
