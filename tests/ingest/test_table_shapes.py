"""Tables that are not a row for each attempt, and files that only look like tables of results."""

import pytest

SCORES = "select arm, valid_count, mean_score from arm_scores order by arm"
TWO_ARMS = [("alpha", 4, 0.75), ("beta", 3, 0.3333)]


@pytest.fixture
def ingest(ledger, tmp_path):
    """Ingest a table, and give all that was said about it."""

    def run(text, **flags):
        (tmp_path / "results.csv").write_text(text)
        summary = ledger.ingest(tmp_path / "results.csv", **flags)
        return "\n".join([*summary.problems, *summary.warnings])

    return run


@pytest.mark.parametrize(
    "text",
    [
        "task,alpha,beta\nt1,1,0\nt2,0,0\nt3,1,1\nt4,1,\n",
        "May\n;Task;category;is_new;alpha;beta;Mean\n0;t1;x;1;pass;fail;0,5\n1;t2;x;0;fail;fail;0\n"
        "2;t3;y;0;pass;success;1\n3;t4;y;1;pass;NA;1\n4;Total;;2;3;1;2,5\n",
        "model,sum,is_odd,t3,t4,All,cost\nalpha,1,0,1,1,0.75,2\nbeta,0,0,1,,0.33,1\nAll,.5,0,1,1,.57,3\n",
        "task,alpha,beta,All\nt1,1,1,1\nt2,0,0,0\nt3,1,,1\nt4,1,,1\nt5,,0,0\nAll,.75,.33,.57\n",
        "task,alpha,beta\nt1,2/2,1/2\nt2,1 / 2,0/1\n",
        "arm,task,trials,passes\nalpha,t1,4,3\nbeta,t1,3.0,1.0\nbeta,t2,0,0\n",
        "arm,task,n,passed\nalpha,t1,4,3\nbeta,t1,3,1\n",
        "arm,task,passed\nalpha,t1,3/4\nbeta,t1,1 of 3\n",
    ],
    ids=["arms", "extras", "tasks", "margins", "3/4 under arms", "two columns", "of n", "3/4"],
)
def test_each_shape_gives_the_same_figures_and_says_how_it_was_read(ledger, ingest, text):
    assert "was read as" in ingest(text)

    assert ledger.sql(SCORES).rows() == TWO_ARMS
    assert ledger.sql("select count(*) from problems").rows() == [(0,)]


@pytest.mark.parametrize(
    "text",
    [
        "model,input,cache_write,cached_input,output\nbig,1,1,0,1\n",
        "model,mmlu,gsm8k\nbig,0.8,0.9\nsmall,0.5,0.4\n",
        "model,trials,passes\nbig,100,80\n",
        "model,has_vision,supports_tools\nbig,1,0\n",
        "task,lines,files\nt1,120,1\nt2,1,1\n",
        "task,is_hard,needs_network,precision,recall\nt1,1,0,0.5,0.5\n",
        "name,role,on,off\nAnn,agent,1,0\nBo,boss,0,1\n",
    ],
    ids=["prices", "leaderboard", "totals", "models", "tasks", "facts and measures", "people"],
)
def test_other_tables_are_skipped_in_a_folder_and_refused_by_name(ledger, tmp_path, text):
    (folder := tmp_path / "in").mkdir()
    (folder / "other.csv").write_text(text)
    (folder / "results.csv").write_text("arm,task,passed\na,t,1\n")

    found = ledger.ingest(folder)

    assert (found.ok, found.rounds) == (True, ["results"])
    assert any("other.csv" in warning for warning in found.warnings)
    assert not ledger.ingest(folder / "other.csv").ok


def test_a_workbook_is_to_be_saved_as_csv(ledger, tmp_path):
    (tmp_path / "results.xlsx").write_bytes(b"PK\x03\x04")

    assert "save its sheet of results as" in ledger.ingest(tmp_path / "results.xlsx").problems[0]


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("task,a,b\nt1,7,2\nt2,9,4\n", {"max_score": 10}),
        ("task,a,b\nt1,7/10,2/10\nt2,9/10,4/10\n", {"max_score": 10}),
        ("task,a,b,lines\nt1,7,2,50\nt2,9,4,60\n", {"columns": {"arm": "a,b"}}),
        ("model,t1,t2,score\na,7,9,16\nb,2,4,6\n", {"columns": {"task": "*"}}),
        ("arm,task,run1,run2\na,t,7,9\nb,t,2,4\n", {"columns": {"lane": "*"}}),
        ("arm,task,passed\na,t1,7/10\na,t2,9/10\nb,t1,2/10\nb,t2,4/10\n", {"score": "passed"}),
    ],
)
def test_a_flag_says_that_cells_are_points(ledger, ingest, text, flags):
    ingest(text, **flags)

    assert ledger.sql(SCORES).rows() == [("a", 2, 8), ("b", 2, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("task,a,b\nt1,1,0\nt2,1,oops\n", 'line 3: the row has passed "oops" under b, which is no'),
        ("task,a,a\nt1,1,0\n", "has 2 columns named a"),
        ("task,a,b\nt1,7,2\n", "--column 'arm=*' if it has a column for each arm"),
        ("arm,task,trials,passes\na,t,2,3\n", 'line 2: the row has passes "3" of "2", more than'),
        ("arm,task,of,passes\na,t,4,3\n", "--column trials=HEADER"),
        ("arm,task,trials,passes\na,t,4,0.75\n", "write whole numbers"),
        ("arm,task,trials,passes\na,t,9999999999,1\n", "limit of 1,000,000 trials"),
        ("arm,task,trials,passes,cost\na,t,2,1,3\n", "not of one trial: cost"),
        ("arm,task,trials,passed\na,t,4,1\n", "give --column passes=passed"),
        ("arm,trial,task,passed\na,1,t,3/4\n", "--score if it holds points"),
        ("arm,task,score\na,t,1\na,Total,1\n", "has the task Total, which counts like any other"),
        ("arm,task,score,reward\na,t,1,2\n", "from score, not reward; --score picks"),
    ],
)
def test_what_is_wrong_or_unclear_is_named(ingest, text, message):
    assert message in ingest(text)


def test_counts_of_at_most_one_pass_need_a_flag(ledger, ingest):
    ingest("arm,task,trials,passed\na,t,4,1\n", columns={"passes": "passed"})

    assert ledger.sql(SCORES).rows() == [("a", 4, 0.25)]


def test_the_chosen_score_and_its_scale_hold_until_changed(ledger, ingest):
    text = "arm,task,score,style\na,t1,1,6\na,t2,0,\n"
    query = "select score, max_score from outcomes where is_valid"

    ingest(text, score="style", max_score=10)
    ingest(text)
    assert ledger.sql(query).rows() == [(6, 10)]

    ingest(text, max_score=20)
    assert ledger.sql(query).rows() == [(6, 20)]
    assert "--score takes: arm, task, score, style" in ingest(text, score="wit")


@pytest.mark.parametrize(
    ("header", "cells", "columns", "total", "said"),
    [
        ("cache_read,cache_write", "900,40", {}, 1040, "line 2 has more of them than of input"),
        ("cache_read,cache_write", "50,10", {}, 100, "uncached_input_tokens=input_tokens"),
        ("cache_read", "50", {"uncached_input_tokens": "input_tokens"}, 150, ""),
        ("cache_read,total_tokens", "50,155", {}, 150, "total_tokens counts them apart"),
        ("cache_read_input_tokens", "50", {}, 150, "Anthropic's API counts them apart"),
        ("cache_read_input_tokens,total_tokens", "50,105", {}, 100, "as if input_tokens includes"),
        ("cache_read_input_tokens", "50", {"uncached_input_tokens": ""}, 100, ""),
    ],
)
def test_input_includes_the_cache_once(ledger, ingest, header, cells, columns, total, said):
    text = f"arm,task,passed,input_tokens,output_tokens,{header}\na,t,1,100,5,{cells}\n"

    assert said in ingest(text, columns=columns)
    found = ledger.sql("select input_tokens, cached_input_tokens from token_usage")
    assert found.rows() == [(total, int(cells.split(",")[0]))]
