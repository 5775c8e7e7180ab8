"""The ledger is an ordinary Delta table."""

import polars as pl
from polars.testing import assert_frame_equal

from tests.events import assigned, record


def test_polars_reads_every_stored_row_with_no_code_of_ours(samples):
    theirs = pl.read_delta(samples.path).drop("shelf").sort("seq")

    assert_frame_equal(theirs, samples.sql("select * from stored_rows order by seq"))


def test_polars_scans_one_shelf_and_sees_each_commit(ledger):
    def lanes():
        facts = pl.scan_delta(ledger.path).filter(shelf="facts", kind="lane_assigned")
        return facts.sort("seq").select("lane_id", "arm").collect().rows()

    record(ledger, assigned("a", "plain"))
    assert lanes() == [("a", "plain")]

    record(ledger, assigned("b", "aided"))
    assert lanes() == [("a", "plain"), ("b", "aided")]
