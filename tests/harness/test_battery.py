import pytest

from ledger.errors import LedgerError, NotFoundError
from ledger.harness.rounds.battery import load

SMALLEST = """
name = "small"

[[fixtures]]
repo_id = "calc"
url = "calc"

[[arms]]
name = "plain"

[[tasks]]
task_id = "find"
repo_id = "calc"
mode = "localize"
title = "Find it"
prompt = "Where are numbers added?"
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "calc").mkdir()
    (tmp_path / "battery.toml").write_text(SMALLEST)
    return tmp_path / "battery.toml"


def test_a_small_battery_gets_the_stock_plan_and_paths_from_its_own_folder(path):
    battery = load(path.parent)

    assert (battery.lanes_per_arm, battery.judges, len(battery.dimensions)) == (3, 1, 6)
    assert battery.arms[0].prefix == "plain"
    assert battery.fixtures[0].url == str(path.parent / "calc")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"small"', '"small"\njuges = 2', "unknown key juges (did you mean judges?)"),
        ('"small"', '"small"\nlanes_per_arm = 0', "lanes_per_arm 0"),
        ('"small"', "small", "not valid TOML"),
        ('title = "Find it"', "", "lacks tasks[0].title"),
        ('"localize"', '"guess"', "tasks[0].mode"),
        ('"find"', '"../find"', "tasks[0].task_id"),
        ('"calc"\nmode', '"calk"\nmode', 'tasks[0].repo_id "calk"'),
        ('url = "calc"', 'url = "absent"', "fixtures[0].url"),
        ('url = "calc"', 'url = "--bare"', "fixtures[0].url"),
        ('url = "calc"', 'url = "calc"\ncommit = "main"', "fixtures[0].commit"),
        ('"plain"', '"adjudication"', "arms[0].name"),
        ('"plain"', '"plain"\n[[arms]]\nname = "b"\nlane_prefix = "plain"', "arms.lane_prefix"),
        ('?"', '?"\n[primary_comparison]\narm = "x"\nbaseline = "plain"', "primary_comparison.arm"),
        ('?"', '?"\n[tasks.check]\nscript = "absent.sh"', "tasks[0].check.script"),
        ('?"', '?"\npayload_files = ["battery.toml"]', "tasks[0].payload_files"),
        (
            '?"',
            '?"\nseeded_files = [{source = "battery.toml", path = "../x"}]',
            "tasks[0].seeded_files[0].path",
        ),
    ],
)
def test_a_malformed_battery_names_its_file_and_key(path, old, new, named):
    path.write_text(SMALLEST.replace(old, new))

    with pytest.raises(LedgerError) as refusal:
        load(path)

    assert str(path) in str(refusal.value)
    assert named in str(refusal.value)


def test_an_unknown_battery_is_answered_with_the_bundled_ones():
    with pytest.raises(NotFoundError, match="stock, tiny"):
        load("stok")
