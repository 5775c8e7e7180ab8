import re

import duckdb
import pytest

import queries

KEYED = {
    view.name: found[1]
    for view in queries.catalog().values()
    if (found := re.fullmatch(r"One row per \((.+)\)\.", view.header[1]))
}


@pytest.fixture(scope="module")
def session(samples):
    return samples._session()


def test_every_view_states_its_question_and_its_grain():
    for view in queries.catalog().values():
        assert "?" in view.header[0], view.name
        assert view.header[1].startswith("One row per "), view.name


def test_no_view_has_two_rows_for_one_key(session):
    doubled = [
        name
        for name, key in KEYED.items()
        if session.tuples(f"select {key} from {name} group by all having count(*) > 1")
    ]

    assert len(KEYED) > 20
    assert doubled == []


@pytest.mark.parametrize("name", ["ledger.duckdb", "views.sql"])
def test_duckdbs_own_client_gets_the_same_figures(samples, tmp_path, name):
    samples.export_views(tmp_path / name)

    if name.endswith(".sql"):
        client = duckdb.connect()
        client.execute((tmp_path / name).read_text())
    else:
        client = duckdb.connect(tmp_path / name, read_only=True)

    query = "select * from round_arms order by round_id, arm"
    assert client.sql(query).fetchall() == samples.sql(query).rows()
    assert {name for (name,) in client.sql("show tables").fetchall()} >= queries.catalog().keys()
    assert len(client.sql("from evidence_flags").fetchall()) == len(samples.audit())
