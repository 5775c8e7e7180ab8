import sys

import pytest

from ledger import Ledger, LedgerError, UsageError


def test_spark_without_its_extra_says_what_to_install(samples, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)

    with pytest.raises(LedgerError, match=r"\.\[spark\]"):
        Ledger(samples.path, engine="spark").report()


def test_an_unknown_engine_is_refused():
    with pytest.raises(UsageError, match="duckdb or spark"):
        Ledger(engine="flink")


def test_a_remote_is_not_quietly_ignored(cli):
    done = cli("report", "--remote", "sc://127.0.0.1")

    assert done.returncode == 2
    assert "--remote needs --engine spark" in done.stderr
