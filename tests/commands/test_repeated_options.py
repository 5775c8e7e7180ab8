import pytest

from ledger import NotFoundError, UsageError
from tests import reference
from tests.conftest import run_command

VALID = "select arm, task_id from outcomes where is_valid order by all"


@pytest.fixture
def table(ledger, tmp_path):
    """The round m, in which arms a and b each tried t1, t2 and t3."""
    rows = (f"{arm},t{task},1\n" for arm in "ab" for task in "123")
    (tmp_path / "m.csv").write_text("".join(["arm,task,passed\n", *rows]))
    ledger.ingest(tmp_path / "m.csv", round_id="m")
    return ledger


@pytest.mark.parametrize("name", reference.commands())
def test_an_option_that_takes_one_value_refuses_a_second(name, tmp_path):
    for option in reference.commands()[name].params:
        if option.param_type_name == "option" and not (option.multiple or option.is_flag):
            first, last = option.opts[0], option.opts[-1]

            done = run_command([name, f"{first}=1", last, "2"], tmp_path)

            assert (done.returncode, done.stderr.split(",")[0]) == (2, f"{first} was given twice")


@pytest.mark.parametrize(
    "words",
    [
        "--ledger a --ledger b rounds",
        "--ledger a rounds --ledger b",
        "--ledger a copy c --ledger b",
        "run-round r1 --isolation --no-isolation",
        "run-round r1 --agent a=one --agent a=two",
        "ingest m.csv --column arm=model --column arm=agent",
    ],
)
def test_a_second_value_is_refused_however_it_is_given(words, tmp_path):
    done = run_command(words.split(), tmp_path)

    assert done.returncode == 2
    assert "was given twice" in done.stderr


def test_the_same_value_may_be_given_again(table, cli):
    assert cli("rounds", "--format", "csv", "--format=csv").returncode == 0


def test_exclude_and_include_take_every_task_in_one_commit(table, cli):
    cli("exclude", "--task", "t1", "--task", "t2", "--reason", "broken")
    assert table.sql(VALID).rows() == [("a", "t3"), ("b", "t3")]

    cli("include", "--task", "t2", "--task", "t1")
    assert (len(table.sql(VALID)), len(table.log())) == (6, 3)


def test_several_lanes_each_lose_the_tasks_given(table):
    lanes = table.sql("select lane_id from lanes order by arm")["lane_id"].to_list()

    table.exclude("m", lane_id=lanes, task_id=["t1", "t2"], reason="broken")
    table.include("m", lane_id=lanes[0], task_id="t1")

    assert table.sql(VALID).rows() == [("a", "t1"), ("a", "t3"), ("b", "t3")]


def test_one_wrong_name_among_several_records_nothing(table):
    table.exclude(task_id="t1", reason="broken")

    with pytest.raises(NotFoundError, match="t9"):
        table.exclude(task_id=["t2", "t9"], reason="broken")
    with pytest.raises(NotFoundError, match="task t2"):
        table.include(task_id=["t1", "t2"])

    assert len(table.sql(VALID)) == 4


def test_an_empty_list_of_tasks_does_not_mean_the_whole_lane(table):
    lane = table.sql("select min(lane_id) from lanes").item()

    with pytest.raises(UsageError):
        table.exclude("m", lane_id=lane, task_id=[], reason="none matched")
