"""A cluster that a log's scorer declares is its tasks' family."""

import json
import math

import pytest

from tests.ingest.inspect_logs import header, sample, write_eval

REPO, AUTHOR = {"cluster": "repo"}, {"cluster": "author"}
GROUPED = {"metric": {"type": "metric", "name": "stderr", "params": REPO}, "group_key": "author"}
METADATA = [
    {"repo": "x", "author": "p"},
    {"repo": "x", "author": "q"},
    {"repo": "y", "author": "q"},
]
BY_REPO, BY_AUTHOR, NONE = ["x", "x", "y"], ["p", "q", "q"], [None] * 3


def metric(options):
    return {"name": "inspect_ai/stderr", "options": options}


def scorer(name, metrics):
    return {"name": f"inspect_ai/{name}", "metrics": metrics}


def computed(params, scorer="match", name=None):
    metrics = {"stderr": {"name": "stderr", "value": 0, "params": params}}
    return {"scorer": scorer, "name": name or scorer, "metrics": metrics}


def ended(*scores, **spec):
    return header(**spec) | {"results": {"scores": list(scores)}}


def samples(**fields):
    return [sample(n, metadata=stated, **fields) for n, stated in enumerate(METADATA)]


def families(ledger):
    return ledger.sql("select family from tasks order by task_id")["family"].to_list()


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        pytest.param(ended(computed(REPO)), BY_REPO, id="only in results"),
        pytest.param(ended(computed(GROUPED)), BY_REPO, id="inside grouped"),
        pytest.param(ended(computed({"kwargs": REPO})), BY_REPO, id="among kwargs"),
        pytest.param(ended(computed({"group_key": "repo"})), NONE, id="a group is no cluster"),
        pytest.param(ended(computed({"cluster": None})), NONE, id="none"),
        pytest.param(ended(computed({}), computed(REPO, "other")), NONE, id="another scorer's"),
        pytest.param(ended(computed({}), metrics=[metric(REPO)]), NONE, id="not applied"),
        pytest.param(header(scorers=[scorer("match", [metric(REPO)])]), BY_REPO, id="no results"),
        pytest.param(
            header(scorers=[scorer("match", [metric(REPO)])], metrics=[metric(AUTHOR)]),
            BY_AUTHOR,
            id="the task's replace the scorer's",
        ),
        pytest.param(
            header(scorers=[scorer("match", None) | {"options": REPO}]),
            NONE,
            id="an argument of the scorer",
        ),
    ],
)
def test_where_a_cluster_is_declared(ledger, tmp_path, head, expected):
    assert ledger.ingest(write_eval(tmp_path / "log.eval", head, *samples())).ok

    assert families(ledger) == expected


def test_a_json_log_gives_families_too(ledger, tmp_path):
    (tmp_path / "log.json").write_text(json.dumps(ended(computed(REPO)) | {"samples": samples()}))

    ledger.ingest(tmp_path / "log.json")

    assert families(ledger) == BY_REPO


BY_KEY = {"st*": [metric(REPO)], "proof": [metric(AUTHOR)]}


@pytest.mark.parametrize(
    "head",
    [
        ended(computed(REPO, name="style"), computed(AUTHOR, name="proof")),
        header(scorers=[scorer("match", BY_KEY)]),
        header(scorers=[scorer("match", [BY_KEY])]),
    ],
    ids=["results", "declared", "declared in a list"],
)
def test_the_chosen_part_of_a_value_decides(ledger, tmp_path, head):
    log = write_eval(tmp_path / "log.eval", head, *samples(value={"style": 1, "proof": 0}))

    assert 'declares the clusters "repo", "author"' in ledger.ingest(log).warnings[1]
    assert families(ledger) == BY_REPO

    ledger.ingest(log, score="proof")
    assert families(ledger) == BY_AUTHOR


def test_a_second_scorer_of_one_name_has_its_own_cluster(ledger, tmp_path):
    head = header(scorers=[scorer("match", [metric(REPO)]), scorer("match", [metric(AUTHOR)])])
    both = samples(scores={"match": {"value": 1}, "match1": {"value": 0}})

    ledger.ingest(write_eval(tmp_path / "log.eval", head, *both), score="match1")

    assert families(ledger) == BY_AUTHOR


def test_any_value_names_a_cluster_and_a_missing_one_is_counted(ledger, tmp_path):
    values = [0, 1, 1.0, 1.5, False, "", ["a", 1], None, math.nan]
    stated = [sample(n, metadata={"repo": value}) for n, value in enumerate(values)]

    summary = ledger.ingest(write_eval(tmp_path / "log.eval", ended(computed(REPO)), *stated))

    assert families(ledger) == ["0", "1", "1", "1.5", "false", '""', '["a", 1]', None, None]
    assert "the metadata of 2 of 9 samples lacks" in summary.warnings[0]


def test_an_epoch_or_a_log_without_the_key_takes_no_family_away(ledger, tmp_path):
    epochs = sample("t"), sample("t", epoch=2, metadata={"repo": "x", "category": "c"})
    ledger.ingest(write_eval(tmp_path / "one.eval", ended(computed(REPO)), *epochs))

    ledger.ingest(write_eval(tmp_path / "two.eval", header("log2"), sample("t")))

    assert ledger.sql("select family, category from tasks").rows() == [("x", "c")]
