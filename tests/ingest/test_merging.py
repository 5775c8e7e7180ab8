"""An exported ledger, ingested into one that holds files of the same round."""

import random
from itertools import count

import pytest

from ledger import Ledger
from tests.events import assigned, checked, event, jsonl

SECRET = f"ghp_{'a1' * 18}"


def stream(lane, tasks, notes=""):
    """Each task is one attempt with one call."""
    events = [assigned(lane, "plain", notes=notes)]
    for task in (f"t{number}" for number in range(tasks)):
        events += [event("tool_call", lane_id=lane, task_id=task, tool="Bash")]
        events += [checked(lane, task, passed=True)]
    return jsonl(events)


def totals(ledger):
    return tuple(ledger.sql(f"select count(*) from {v}").item() for v in ("attempts", "tool_calls"))


@pytest.fixture
def saved(tmp_path):
    numbers = count()

    def save(text, name="events.jsonl"):
        (folder := tmp_path / f"folder-{next(numbers)}").mkdir()
        (folder / name).write_text(text)
        return folder / name

    return save


@pytest.fixture
def exported(saved):
    def export(*files, **options):
        out = saved("", "all.jsonl")
        other = Ledger(out.with_name("ledger"))
        for file in files:
            assert other.ingest(file, **options).ok
        other.export(out=out)
        return out

    return export


@pytest.mark.parametrize(
    ("name", "notes"), [("events.jsonl", ""), ("backup.jsonl", SECRET)], ids=["namesake", "masked"]
)
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [([2], [4]), ([4], [2]), ([4], [4]), ([4], [2, 4]), ([3], [2, 4]), ([1, 2], [1, 4])],
    ids=str,
)
def test_the_latest_state_counts_once(ledger, saved, exported, name, notes, ours, theirs):
    for tasks in ours:
        ledger.ingest(saved(stream("a", tasks, notes), name))
    export = exported(*(saved(stream("a", tasks, notes)) for tasks in theirs))

    done = ledger.ingest(export)

    assert (done.ok, totals(ledger)) == (True, (4, 4))
    assert done.counts["stale"] == (theirs == [2])
    assert ledger.ingest(export).appended == 0


def test_a_namesake_about_other_lanes_is_another_file(ledger, saved, exported):
    ledger.ingest(saved(stream("a", 2)))
    export = exported(saved(stream("b", 3)), saved(stream("c", 4)))

    ledger.ingest(export)

    assert totals(ledger) == (9, 9)
    assert ledger.ingest(export).appended == 0


def test_a_correction_replaces_its_namesake_and_says_so(ledger, saved, exported):
    ledger.ingest(saved(stream("a", 3)))

    done = ledger.ingest(exported(saved(stream("a", 3).replace("true", "false", 1))))

    assert totals(ledger) == (3, 3)
    said = "replaced 3 results of the held events.jsonl (1 with another score)"
    assert any(said in line for line in done.changes)


def test_a_correction_that_is_held_outlasts_an_export_that_has_it_too(ledger, saved, exported):
    wrong, right = stream("a", 3).replace("true", "false"), stream("a", 3)
    ledger.ingest(saved(right))

    assert ledger.ingest(exported(saved(wrong), saved(right))).appended == 0


def test_equal_runs_that_an_export_keeps_apart_stay_apart(ledger, saved, tmp_path):
    table = "arm,task,score\nplain,t1,1\nplain,t2,0\n"
    files = [saved(table, name) for name in ("first.csv", "second.csv")]
    other, export = Ledger(tmp_path / "other"), tmp_path / "all.jsonl"
    other.ingest(*files, round_id="r1", distinct=True)
    other.export(out=export)
    ledger.ingest(files[0], round_id="r1")

    ledger.ingest(export)

    assert totals(ledger) == (4, 0)
    assert ledger.ingest(export).appended == 0


def test_an_earlier_state_of_a_round_folder_is_stale(ledger, tmp_path, exported):
    lines = jsonl({"type": "file_opened", "path": f"{n}.py"} for n in range(4)).splitlines(True)
    for size in (2, 4):
        (streams := tmp_path / f"{size}/r1/event-streams").mkdir(parents=True)
        (streams / "a.jsonl").write_text("".join(lines[:size]))
    ledger.ingest(tmp_path / "4/r1", round_id="r1")

    done = ledger.ingest(exported(tmp_path / "2/r1", round_id="r1"))

    assert (done.counts["stale"], done.appended) == (1, 0)
    assert ledger.sql("select count(*) from lane_events").item() == 4
    ledger.ingest(exported(tmp_path / "2/r1", round_id="r1"), revise=True)
    assert ledger.sql("select count(*) from lane_events").item() == 2


@pytest.mark.parametrize("seed", range(2))
def test_files_and_exports_in_any_order_give_each_lane_once(ledger, saved, exported, seed):
    chance, longest = random.Random(seed), {}

    def state():
        lane, tasks = chance.choice("abcdefg"), chance.randint(1, 6)
        longest[lane] = max(tasks, longest.get(lane, 0))
        name = chance.choice(["events.jsonl", f"{lane}.jsonl", f"{lane}{tasks}.jsonl"])
        return saved(stream(lane, tasks), name)

    paths = [state() for _ in range(7)] + [exported(*(state() for _ in range(6))) for _ in "ab"]
    chance.shuffle(paths)
    for some in (paths[:3], paths[3:6], paths[6:]):
        assert ledger.ingest(*some).ok

    assert totals(ledger) == (sum(longest.values()),) * 2
    assert ledger.ingest(*paths).appended == 0
