import csv
import json
from pathlib import Path

import polars as pl
import pytest

from ledger import LedgerError, NotFoundError
from tests.events import assigned, record, reported

HOSTILE = "=1+1|<b>[x](y)\x1b[2J"


def test_reading_creates_no_ledger(cli, ledger):
    done = cli("report")

    assert (done.returncode, done.stdout) == (1, "")
    assert "There is no ledger" in done.stderr
    assert not Path(ledger.path).exists()


def test_wrong_usage_exits_2(cli):
    assert cli("report", "--format", "xml").returncode == 2
    assert cli("sql", "select 1", "--format", "parquet").returncode == 2
    assert cli("export", "--public").returncode == 2
    assert cli("rebuild", "--out", "").returncode == 2


def test_a_mistyped_round_or_commit_is_named(samples):
    with pytest.raises(NotFoundError, match="Did you mean sample-01"):
        samples.report("sample-0")
    with pytest.raises(NotFoundError, match="Did you mean sample-01"):
        samples.report("")
    with pytest.raises(NotFoundError, match="no commit 7; its last is 1"):
        samples.report(as_of=7)


def test_a_head_names_a_commit_as_its_number_does(ledger):
    first = record(ledger, assigned("a", "x"))
    record(ledger, assigned("b", "x"))

    assert len(ledger.sql("from lanes", as_of=first.head[:10])) == 1


@pytest.mark.parametrize(
    "query",
    [
        "delete from stored_facts",
        "copy (select 1) to '{file}'",
        "select 1; copy (select 1) to '{file}'",
        "explain analyze copy (select 1) to '{file}'",
        "attach '{file}.db'",
        "set enable_external_access = true",
        "from read_text('{file}/../../_delta_log/*')",
    ],
)
def test_a_query_can_read_the_ledger_and_do_nothing_else(ledger, query):
    record(ledger, assigned("a", "x"))
    (file,) = Path(ledger.path).glob("shelf=facts/*")
    before = file.read_bytes()

    with pytest.raises(LedgerError, match=r"Only a query|one query|Permission"):
        ledger.sql(query.format(file=file))

    assert file.read_bytes() == before


def test_a_query_can_pivot_and_list_the_views(samples):
    wide = samples.sql("pivot outcomes on arm using count(*) group by scorer")

    assert wide.columns == ["scorer", "with_tool", "without_tool"]
    assert "outcomes" in samples.sql("show tables")["name"]


def test_sql_writes_json_csv_and_parquet(samples, cli, tmp_path):
    query = "select round_id, created_at from rounds order by round_id limit 2"

    def run(*options):
        return cli("sql", query, "--ledger", samples.path, "--format", *options).stdout

    run("parquet", "--out", "rows.parquet")
    assert pl.read_parquet(tmp_path / "rows.parquet").equals(samples.sql(query))
    assert json.loads(run("json")) == list(csv.DictReader(run("csv").splitlines()))


def test_an_agents_text_stays_text_in_every_form(ledger, cli):
    record(ledger, assigned("a", HOSTILE), reported("a", "t", score=1))

    assert json.loads(cli("report", "--format", "json").stdout)[0]["arm"] == HOSTILE
    assert "\x1b" not in cli("report", "r1").stdout
    assert r"=1+1\|\<b\>\[x\](y)" in cli("report", "r1", "--format", "markdown").stdout
    (row,) = csv.DictReader(cli("report", "--format", "csv").stdout.splitlines())
    assert row["arm"] == "'" + HOSTILE
