"""A table gives its tasks a family, a repository and a mode, if the cells bear the header out."""

import json
from io import BytesIO

import polars as pl
import pytest

from ledger import Ledger

LONG = "arm,task,passed,{}\na,t1,1,{x}\na,t2,0,{x}\na,t3,1,{y}\nb,t1,0,{x}\nb,t2,0,\nb,t3,1,{y}\n"
BY_ARM = "arm,task,passed,{}\na,t1,1,gpt\na,t2,0,gpt\nb,t1,0,claude\nb,t2,0,claude\n"
BY_ROW = "arm,task,passed,{}\na,t1,1,east\na,t2,0,west\nb,t1,0,west\nb,t2,0,west\n"
ATTEMPTS = "select lane_id, task_id, attempt_key from keyed_results where is_current order by all"


def long(header, x="x", y="y"):
    return LONG.format(header, x=x, y=y)


@pytest.fixture
def ingest(ledger, tmp_path):
    def run(text, name="results.csv", **flags):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return ledger.ingest(tmp_path / name, **flags)

    return run


def column(ledger, name="family"):
    return ledger.sql(f"select {name} from tasks order by round_id, task_id")[name].to_list()


def said(summary):
    return "\n".join([*summary.problems, *summary.warnings])


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("family", "family"),
        ("Task Family", "family"),
        ("repo", "repo_id"),
        ("repo_id", "repo_id"),
        ("Repository", "repo_id"),
        ("mode", "task_mode"),
        ("task_mode", "task_mode"),
    ],
)
def test_a_usual_header_needs_no_flag(ledger, ingest, header, name):
    assert said(ingest(long(header))) == ""

    assert column(ledger, name) == ["x", "x", "y"]


@pytest.mark.parametrize(
    "text",
    [
        "task,cluster,a,b\nt1,1,1,0\nt2,1.0,0,0\nt3,2,1,1\nTotal,,2,1\n",
        "task,cluster,a,b\nt1,1,1/2,0/2\nt2,1,0/2,0/2\nt3,2,1/2,1/2\n",
        "arm,task,n,passes,cluster\na,t1,2,1,1\na,t2,2,1,1\na,t3,2,1,2\nb,t1,2,0,1.0\nb,t2,2,0,NA\n",
    ],
    ids=["arms", "3/4 under arms", "counts"],
)
def test_every_shape_gives_families_and_numbered_ones_are_no_arm(ledger, ingest, text):
    words = said(ingest(text))

    assert column(ledger) == ["1", "1", "2"]
    assert ledger.sql("select distinct arm from lanes order by arm").rows() == [("a",), ("b",)]
    assert "has cluster taken for a task's family" in words
    assert "enter no figure: cluster" not in words


def test_spellings_of_one_family_are_one(ledger, ingest):
    ingest(
        "arm,task,passed,task_family\na,t1,1,CAFÉ\nb,t1,1,café\na,t2,1,cafe\u0301\na,t3,1,café\n"
    )

    assert column(ledger) == ["café"] * 3


def test_parquet_gives_them_too(ledger, ingest):
    pl.read_csv(long("family", 7, 8).encode()).write_parquet(content := BytesIO())

    ingest(content.getvalue(), "results.parquet")

    assert column(ledger) == ["7", "7", "8"]


def test_a_category_can_be_the_family_too_and_no_attempt_changes(ledger, ingest):
    ingest(long("category"))
    before = ledger.sql(ATTEMPTS).rows()

    assert ingest(long("category"), columns={"family": "category"}).ok

    assert column(ledger) == column(ledger, "category") == ["x", "x", "y"]
    assert ledger.sql(ATTEMPTS).rows() == before
    assert ingest(long("category")).appended == 0


def test_a_copy_with_a_column_of_names_added_is_still_a_copy(ingest):
    bare = "\n".join(line.rpartition(",")[0] for line in long("family").splitlines())
    ingest(bare)

    assert "repeats 6 attempts" in said(ingest(long("family"), "other.csv"))


@pytest.mark.parametrize("header", ["family", "cluster", "repo", "task_mode"])
def test_a_column_with_two_values_for_a_task_is_not_used(ledger, ingest, header):
    summary = ingest(BY_ROW.format(header))

    assert summary.ok
    assert f'has {header} "east" on line 2 and "west" on line 4 for task t1' in said(summary)
    assert ledger.sql("select distinct family, repo_id, task_mode from tasks").rows() == [
        (None, None, None)
    ]


@pytest.mark.parametrize(
    ("header", "cause"), [("site", "for task t1"), ("sight", 'has no column "sight"')]
)
def test_a_chosen_column_that_does_not_fit_refuses_the_file(cli, tmp_path, header, cause):
    (tmp_path / "results.csv").write_text(BY_ROW.format("site"))

    done = cli("ingest", "results.csv", "--column", f"family={header}")

    assert done.returncode != 0
    assert cause in done.stdout + done.stderr


def test_a_choice_that_a_corrected_file_no_longer_fits_costs_no_result(ledger, ingest):
    ingest(BY_ROW.format("site").replace("east", "west"), columns={"family": "site"})

    assert "for task t1" in said(ingest(BY_ROW.format("site")))

    assert column(ledger) == [None, None]
    assert len(ledger.sql(ATTEMPTS)) == 4


@pytest.mark.parametrize("rows", [4, 2], ids=["two models", "one model"])
def test_the_family_of_a_model_is_not_that_of_its_tasks(ledger, ingest, rows):
    text = "\n".join(BY_ARM.format("family").splitlines()[: rows + 1])

    assert "has one family throughout each arm" in said(ingest(text))

    assert column(ledger) == [None, None]


def test_a_file_for_each_family_needs_a_plain_header_or_the_flag(ledger, ingest):
    ingest("arm,task,passed,task_family\na,t1,1,x\n", round_id="r")
    ingest(
        "arm,task,passed,family\na,t2,1,y\n", "y.csv", round_id="r", columns={"family": "family"}
    )

    assert column(ledger) == ["x", "y"]


def test_the_next_usual_header_is_tried(ledger, ingest):
    ingest("arm,family,task,passed,cluster\na,gpt,t1,1,x\na,gpt,t2,1,y\n")

    assert column(ledger) == ["x", "y"]


@pytest.mark.parametrize("columns", [{"mode": ""}, {"arm": "mode"}])
def test_a_column_that_is_ignored_or_is_another_field_draws_no_warning(ledger, ingest, columns):
    assert said(ingest(BY_ARM.format("mode"), columns=columns)) == ""

    assert column(ledger, "task_mode") == [None, None]


def test_each_round_of_a_table_has_its_own_families(ledger, ingest):
    ingest("round,arm,task,passed,family\nr1,a,1,1,x\nr1,a,2,1,y\nr2,a,1,1,y\nr2,a,2,1,z\n")

    assert column(ledger) == ["x", "y", "y", "z"]


def test_an_arm_may_be_called_cluster_until_a_flag_says_otherwise(ledger, ingest):
    text, arms = "task,cluster,a,b\nt1,0,1,0\nt2,1,0,0\n", "select distinct arm from lanes"

    assert "has cluster read as an arm" in said(ingest(text))
    assert (len(ledger.sql(arms)), column(ledger)) == (3, [None, None])

    ingest(text, columns={"family": "cluster"})
    assert (len(ledger.sql(arms)), column(ledger)) == (2, ["0", "1"])


def test_tasks_may_be_called_repo_and_mode(ledger, ingest):
    ingest("model,repo,mode\na,1,0\nb,0,0\n")

    assert column(ledger, "task_id") == ["mode", "repo"]


@pytest.mark.parametrize("columns", [{}, {"family": "family", "repo": "repo"}])
def test_these_headers_make_no_file_look_like_results(ledger, tmp_path, columns):
    (folder := tmp_path / "in").mkdir()
    (folder / "results.csv").write_text("arm,task,passed,family,repo\na,t1,1,x,r\n")
    (folder / "hosts.csv").write_text("family,cluster,repo,mode\nx,east,r,644\n")
    (folder / "tasks.csv").write_text("task,family,repo\nt1,x,r\n")

    assert ledger.ingest(folder, columns=columns).ok

    assert ledger.sql("select source_path from sources").rows() == [("results.csv",)]


def test_a_task_keeps_what_a_later_file_leaves_out(ledger, ingest):
    ingest("arm,task,passed,task_family,category,difficulty\na,t,1,x,c,easy\n", round_id="r")
    ingest("arm,task,passed,repo,difficulty\nb,t,1,lib,hard\n", "later.csv", round_id="r")
    bare = {"schema": "roundledger-event-v1", "event_type": "task_defined", "task_id": "t"}

    assert ingest(json.dumps(bare) + "\n", "bare.jsonl", round_id="r").ok

    described = ledger.sql("select family, category, difficulty, repo_id from tasks")
    assert described.rows() == [("x", "c", "hard", "lib")]


def test_of_two_files_that_disagree_the_later_counts_and_ingest_says_so(ledger, ingest):
    ingest("arm,task,passed,family\na,t1,1,x\na,t2,1,y\n", round_id="r")

    later = ingest("arm,task,passed,family\nb,t1,1,w\nb,t2,1,y\n", "b.csv", round_id="r")

    assert "for 1 task, and the latest counts: t1 was in x and is now in w" in said(later)
    assert column(ledger) == ["w", "y"]


def test_rebuild_keeps_a_chosen_column(ledger, ingest, tmp_path):
    ingest(long("topic"), columns={"family": "topic"})

    ledger.rebuild(tmp_path / "new")

    assert column(Ledger(tmp_path / "new")) == ["x", "x", "y"]
