"""A table is known by its cells."""

import gzip
from io import BytesIO

import polars as pl
import pytest

from ingest import discovery
from ingest.formats import table
from ingest.source import Given, Piece, Stated

CLEAN = "arm,trial,task,passed,score,f1\na,1,t1,1,7.5,0.5\na,2,t1,0,2,0.25\nb,1,t1,0,2,\n"


@pytest.fixture
def find(tmp_path):
    def run(text, name="results.csv", **flags):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return discovery.find(tmp_path / name, Given(**flags))

    return run


def read(source, kind, **labels):
    piece = Piece("table", source.path, {**source.labels, **labels}, source.load(), None)
    found = (event for _, event in table.read(piece.content, piece))
    return [event for event in found if getattr(event, "event_type", None) == kind]


def keys(sources, **labels):
    return sorted(e.attempt_key for s in sources for e in read(s, "attempt_seen", **labels))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("other.csv", "\ufeffMay\r\n" + CLEAN.replace(",", ";").replace(".", ",")),
        ("results.csv.gz", gzip.compress(CLEAN.encode())),
        (
            "results.csv",
            ',F1,Score,Passed,Task,Trial,Arm,n\n7,NA,2.0,FALSE,"t1",1.0,b,1\n'
            "3,.5,7.50,TRUE,t1,1.0,a,2\n5,0.25,2.0,FALSE,t1,2.0,a,3\n",
        ),
    ],
    ids=["semicolons and a title", "gzip", "shuffled by a data frame"],
)
def test_saving_a_table_again_keeps_its_keys(find, name, text):
    clean = keys(find(CLEAN))

    assert len(set(clean)) == 3
    assert keys(find(text, name)) == clean


@pytest.mark.parametrize(("old", "new"), [("7.5", "7.6"), ("b,", "c,"), ("0.25", "0.3")])
def test_one_changed_cell_changes_every_key(find, old, new):
    assert set(keys(find(CLEAN))).isdisjoint(keys(find(CLEAN.replace(old, new))))


def test_of_the_flags_only_an_arm_that_no_column_names_is_in_the_key(find):
    named, bare = "arm,passed,f1\na,1,0.5\n", "task,passed\nt,1\n"
    flags = {"round_id": "r", "arm": "b", "lane_id": "l", "score": "f1", "max_score": 2}

    assert keys(find(named, task_id="t")) == keys(find(named, task_id="u", **flags), run_no=2)
    assert keys(find(bare, arm="a")) != keys(find(bare, arm="b"))


def test_a_column_for_each_arm_keeps_its_keys_through_case_order_and_totals(find):
    clean = keys(find("task,a,b\nt1,1/2,0/1\nt2,2/2,\n"))
    summed = "task,B,A,Total\nt2,,2 / 2,2\nt1,0/1,1/2,1\nTotal,0,3,3\n"

    assert len(set(clean)) == 5
    assert keys(find(summed)) == clean


def test_parquet_has_the_keys_of_the_same_csv(find):
    pl.read_csv(CLEAN.encode()).cast({"passed": bool}).write_parquet(content := BytesIO())

    assert keys(find(content.getvalue(), "results.parquet")) == keys(find(CLEAN))


def test_labels_of_the_first_release_give_the_same_lanes_and_the_cache(find):
    [source] = find("arm,task,passed,input_tokens,cache_read_tokens\na,t,1,5,900\n")
    old = {name: name for name in ("arm", "task", "passed", "input_tokens")}

    [spent] = read(source, "token_usage", columns=old)

    assert (spent.lane_id, spent.input_tokens) == ("a", 905)
    assert keys([source], columns=old) == keys([source])


def test_tasks_that_are_equal_as_numbers_keep_their_own_keys(find):
    assert len(set(keys(find("arm,task,passed\na,1.1,1\na,1.10,1\n")))) == 2


def test_each_round_states_the_results_that_are_read_from_it(find):
    rows = "r1,a,1.0,t,check,1\nr1,a,1,t,Judge,1\nr1,a,1,,check,1\nr2,b,1,t,,0\nr2,b,1,u,me,0\n"
    first, second = find("round,arm,trial,task,scorer,passed\n" + rows)

    assert first.results == {Stated("a", "a/1", "t", "check"), Stated("a", "a/1", "t", "judge")}
    assert second.results == {Stated("b", "b/1", "t", "check")}
    assert len(keys([first, second])) == 2


def test_a_further_run_has_lanes_of_its_own(find):
    [source] = find(CLEAN)

    for kind in ("lane_assigned", "check_result", "attempt_seen"):
        assert [e.lane_id for e in read(source, kind, run_no=2)] == ["a/1~2", "a/2~2", "b/1~2"]
