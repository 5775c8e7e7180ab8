"""The batteries under data/batteries, as far as they can be tested without their repositories."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ledger.harness.rounds.battery import Task, load

BATTERIES = ["tiny", "stock"]
CHECKED = [("tiny", "fix_rounding"), ("stock", "seeded_bug_fix"), ("stock", "small_feature_patch")]
HALF_UP = "(cents * percent + 50) // 100"


def task_of(battery: str, task_id: str) -> Task:
    return next(task for task in load(battery).tasks if task.task_id == task_id)


def check(task: Task, folder: Path, path: str = os.environ["PATH"]) -> int:
    command = ["/bin/sh", task.check.script, folder]
    return subprocess.run(command, env={**os.environ, "PATH": path}, check=False).returncode


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


@pytest.fixture
def tally(tmp_path: Path) -> Path:
    """The tiny fixture as a lane gets it."""
    folder = shutil.copytree(load("tiny").path.parent / "fixture", tmp_path / "tally")
    for seed in task_of("tiny", "fix_rounding").seeded_files:
        shutil.copy(seed.source, folder / seed.path)
    return folder


def round_with(tally: Path, expression: str) -> None:
    (tally / "money.py").write_text(f"def percent_of(cents, percent):\n    return {expression}\n")


@pytest.mark.parametrize(
    ("name", "synthetic", "arms", "task_count"),
    [
        ("tiny", True, ["with_tool", "without_tool"], 2),
        ("stock", False, ["m1nd_available", "no_m1nd"], 10),
    ],
)
def test_battery_loads(name, synthetic, arms, task_count):
    battery = load(name)

    assert battery.synthetic is synthetic
    assert [arm.name for arm in battery.arms] == arms
    assert len(battery.tasks) == task_count
    for task in battery.tasks:
        assert task.answer_key.expected_files
        assert task.answer_key.expected_points
        assert (task.check is not None) == task.requires_code_change


def test_stock_fixtures_are_pinned():
    assert [len(fixture.commit) for fixture in load("stock").fixtures] == [40, 40, 40]


@pytest.mark.parametrize("name", BATTERIES)
def test_no_key_point_appears_in_any_prompt(name):
    tasks = load(name).tasks
    public = words(
        " ".join(f"{t.title} {t.prompt} {t.expected_evidence} {t.payload}" for t in tasks)
    )
    points = [point for task in tasks for point in task.answer_key.expected_points]

    assert [point for point in points if words(point) in public] == []


def test_stock_prompts_do_not_name_the_findings():
    public = " ".join(f"{t.title} {t.prompt} {t.payload_id}" for t in load("stock").tasks).lower()
    findings = ["homepage", "__name__", "funcparamtype", "rejectonclear", "lazygroup"]

    assert [finding for finding in findings if finding in public] == []


def test_tiny_check_rejects_the_fixture_and_accepts_a_fix(tally):
    task = task_of("tiny", "fix_rounding")
    seeded_test = [sys.executable, "-B", "-m", "unittest"]
    assert check(task, tally) == 1
    assert subprocess.run(seeded_test, cwd=tally, check=False).returncode == 1

    round_with(tally, HALF_UP)

    assert check(task, tally) == 0
    assert subprocess.run(seeded_test, cwd=tally, check=False).returncode == 0


@pytest.mark.parametrize(
    "expression", ["-(-cents * percent // 100)", "3", "(", "__import__('sys').exit(0)"]
)
def test_tiny_check_rejects_a_wrong_fix_whatever_the_seeded_test_says(tally, expression):
    round_with(tally, expression)
    (tally / "test_total.py").write_text("")

    assert check(task_of("tiny", "fix_rounding"), tally) == 1


@pytest.mark.parametrize(("battery", "task_id"), CHECKED)
def test_a_missing_toolchain_is_not_a_rejection(battery, task_id, tmp_path):
    for program in ("cp", "dirname", "mktemp", "rm", "tail"):
        (tmp_path / program).symlink_to(shutil.which(program))

    assert check(task_of(battery, task_id), tmp_path, path=str(tmp_path)) == 2
