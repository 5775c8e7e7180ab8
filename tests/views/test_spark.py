"""Real Spark against DuckDB. One Java process serves every test but those of Spark Connect."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

import pytest

import queries
from ledger import Ledger, LedgerError, NotFoundError, UsageError
from ledger.reports.comparison.answers import Findings
from ledger.reports.comparison.claims import claims
from ledger.reports.overview import overview_query
from ledger.stats.comparison import compare
from ledger.stats.question import Question
from ledger.stats.ranking.contest import contest
from ledger.stats.ranking.standings import Ranking
from tests.events import assigned, record
from tests.views.everything import ODD_NAME, fill

JAVA = Path(os.environ["JAVA_HOME"], "bin", "java") if os.environ.get("JAVA_HOME") else "java"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (find_spec("pyspark") and find_spec("sqlglot")), reason="the extra `spark` is absent"
    ),
    pytest.mark.skipif(not shutil.which(JAVA), reason="Spark needs Java, which is absent"),
]


@pytest.fixture(scope="module")
def on_duckdb(tmp_path_factory):
    held = Ledger(tmp_path_factory.mktemp("spark") / "a {braced} ledger")
    fill(held)
    return held


@pytest.fixture(scope="module")
def on_spark(on_duckdb):
    return Ledger(on_duckdb.path, engine="spark")


@pytest.fixture(scope="module")
def sessions(on_duckdb, on_spark):
    return on_duckdb._session(), on_spark._session()


@pytest.fixture
def unused_port():
    """It is ours for the length of the test, and nothing listens on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def connect_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = Path(find_spec("pyspark").origin).parent
    command = [
        *(home / "bin" / "spark-submit", "--master", "local[2]"),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer"),
        *("--conf", "spark.connect.grpc.binding.address=127.0.0.1"),
        *("--conf", f"spark.connect.grpc.binding.port={port}"),
        *("--conf", "spark.sql.shuffle.partitions=2", "--conf", "spark.ui.enabled=false"),
        "spark-internal",
    ]
    environment = os.environ | {"SPARK_HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1"}
    log = tmp_path / "server.log"
    with log.open("w") as out:
        server = subprocess.Popen(command, stdout=out, stderr=out, env=environment, cwd=tmp_path)
    try:
        deadline = time.monotonic() + 180
        while not is_listening(port):
            if server.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"Spark Connect did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield f"sc://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def roughly(value):
    """Engines add floats in different orders."""
    if isinstance(value, dict):
        return {key: roughly(each) for key, each in value.items()}
    if isinstance(value, list):
        return [roughly(each) for each in value]
    return pytest.approx(value, rel=1e-9, abs=1e-9) if isinstance(value, float) else value


def in_order(rows):
    def comparable(value):
        if isinstance(value, datetime):
            return repr(value.timestamp())
        return repr(round(value, 6) + 0.0 if isinstance(value, float) else value)

    return sorted(rows, key=lambda row: [comparable(value) for value in row.values()])


def test_every_view_has_rows_and_the_same_ones_on_spark(sessions, subtests):
    duckdb, spark = sessions
    spark.engine.make(queries.catalog().values())

    # That one is empty until a question puts its own rows there.
    for name in sorted(queries.catalog().keys() - {"extra_metrics"}):
        with subtests.test(name):
            expected, found = (each.rows(f"select * from {name}") for each in sessions)
            assert list(found[0]) == list(expected[0])
            assert in_order(found) == roughly(in_order(expected))

    assert spark.rows(overview_query(spark)) == roughly(duckdb.rows(overview_query(duckdb)))
    assert ODD_NAME in spark.values("arm", "lanes")


def test_constructs_that_differ_on_spark_keep_duckdbs_meaning(sessions):
    duckdb, spark = sessions
    query = r"""
        select
            1.0 / 3 as third,
            round(cast(1.005 as double), 2) as scaled,
            round_even(cast(0.125 as double), 2) as even,
            arg_max(name, position) as last_known,
            regexp_matches('a' || chr(10), 'a$') as ends,
            regexp_matches(chr(13), '.') as has_any,
            regexp_replace('a.b.', '(\w)[.]', '$\1', 'g') as replaced,
            regexp_matches('a' || chr(10) || 'b', '(?m)^' || 'a$') as ends_a_line,
            decode(unhex('61ff62'), 'ignore') as undecoded,
            try(json_transform('{"a', '"map(varchar, varchar)"')) as unparsed,
            list_extract([1, 2], 3) as beyond,
            json_transform('{"a": [{"b": 1}]}', '{"a": [{"b": "bigint"}]}') as nested,
            'c:\new ${env:HOME}' as verbatim
        from (values ('first', 1), (null, 2)) as named (name, position)
    """

    assert spark.rows(query) == roughly(duckdb.rows(query))


def test_the_report_of_a_round_is_the_same_as_of_an_earlier_commit(on_duckdb, on_spark):
    expected = on_duckdb.report_document("sample-12", as_of=1)

    assert on_spark.report_document("sample-12", as_of=1) == roughly(expected)


def test_a_comparison_and_its_claims_are_the_same(on_duckdb, on_spark):
    question = {"metrics": ["score", "false_starts"], "rounds": "sample-*", "errors": "fail"}

    expected, found = (held._comparison(**question) for held in (on_duckdb, on_spark))

    assert Findings(found).rows == roughly(Findings(expected).rows)
    assert claims(found) == roughly(claims(expected))


def test_a_ranking_and_the_slices_of_pooled_trials_are_the_same(sessions):
    def asked(session):
        pooled = compare(session, Question(rounds="study-*"))
        cuts = [Findings(pooled, by, 0.1).rows for by in ("model", "family")]
        return [Ranking(contest(session, 2, rounds="study-*")).rows, *cuts]

    duckdb, spark = sessions

    assert asked(spark) == roughly(asked(duckdb))


def test_a_ledger_without_stream_lines_can_be_asked(ledger):
    record(ledger, assigned("a", "plain"))
    held = Ledger(ledger.path, engine="spark")

    assert held.sql("select count(*) as lines from current_lines; -- none").rows() == [(0,)]
    with pytest.raises(NotFoundError, match="has no round 'r2'"):
        held.report("r2")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select 1; select 2", "Give one query"),
        ("", "Give one query"),
        ("drop view stored_facts", "Only a query that reads"),
        ("create table copied as select 1", "Only a query that reads"),
        ("select 1 into copied", "Only a query that reads"),
        ("select reflect('java.lang.Math', 'abs', -1)", "Only a query that reads"),
        ('select * from parquet."{path}/shelf=facts"', "The query failed"),
        ("select missing from stored_facts", "The query failed.*missing"),
        ("select (", "The query failed.*line 1"),
        ("select regexp_replace('aa', 'a', 'b')", "does not port to Spark"),
        ("select try(cast('a' as integer))", "does not port to Spark"),
        ("select list(kind order by seq) from stored_facts", "does not port to Spark"),
    ],
)
def test_anything_but_one_portable_query_is_refused(samples, query, message):
    with pytest.raises(LedgerError, match=message):
        Ledger(samples.path, engine="spark").sql(query.format(path=samples.path))


def test_spark_connect_serves_the_command_and_several_sessions(samples, cli, connect_server):
    query = "select round_id, created_at, design from current_rounds order by round_id"
    asked = ("sql", query, "--format", "json", "--ledger", samples.path)
    remote = ("--engine", "spark", "--remote", connect_server)

    done, failed = cli(*asked, *remote), cli("sql", "select missing", *asked[2:], *remote)

    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == json.loads(cli(*asked).stdout)
    assert failed.returncode == 1
    assert "The query failed" in failed.stderr
    assert len(failed.stderr.splitlines()) == 1

    held = Ledger(samples.path, engine="spark", remote=connect_server)
    count = "select count(*) from sources"
    assert held.sql(count).rows() == held.sql(count).rows() == samples.sql(count).rows()


def test_a_remote_that_does_not_answer_is_named_without_its_token(samples, cli, unused_port):
    remote = f"sc://127.0.0.1:{unused_port}/;token=dummy-secret"

    done = cli("compare", "--ledger", samples.path, "--engine", "spark", "--remote", remote)

    assert done.returncode == 1
    assert f"No Spark Connect server answers at 127.0.0.1:{unused_port}" in done.stderr
    assert "dummy-secret" not in done.stderr


def test_missing_java_is_named(samples, monkeypatch, tmp_path):
    """In a process of its own, since this one may have started Spark."""
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    words = ["report", "--ledger", samples.path, "--engine", "spark"]

    done = subprocess.run([sys.executable, "-m", "ledger", *words], capture_output=True, text=True)

    assert done.returncode == 1
    assert "Spark needs Java" in done.stderr


def test_a_remote_must_be_an_address_of_spark_connect(samples):
    with pytest.raises(UsageError, match="sc://host:port"):
        Ledger(samples.path, engine="spark", remote="nowhere").report()
