"""What a running agent has spent, read from logs that are still growing."""

import pytest

from ledger.harness.agents.meter import Meter, Spend
from tests.agent_logs import init, kept, message, process, result, write
from tests.events import jsonl

PRICE = {"input_usd": 1000, "cached_input_usd": 100, "cache_write_usd": 0, "output_usd": 2000}


def metered(*logs, prices=None, model=None):
    meter = Meter((prices or {}).get, model)
    meter.read(logs)
    return meter


def test_a_message_that_two_logs_hold_counts_once(tmp_path):
    stream = write(tmp_path / "stream", init(), message("m1", 100))
    own = write(tmp_path / "own.jsonl", kept("m1", 100), kept("m2", 200))

    assert metered(stream, own).spend() == Spend(300, 30, None)


def test_the_stated_cost_replaces_the_estimate_at_the_end(tmp_path):
    log = write(tmp_path / "stream", init(), message("m1", 100))
    meter = metered(log, prices={"big": PRICE})
    assert meter.spend().cost_usd == pytest.approx(0.102)

    write(log, init(), message("m1", 100), result(100))
    meter.read([log])

    assert meter.spend() == Spend(100, 10, 0.1)


def test_a_line_that_is_half_written_is_read_once_it_is_whole(tmp_path):
    whole = jsonl([init(), message("m1", 100)])
    meter = metered(log := write(tmp_path / "stream", whole[:-20]))
    assert meter.spend() == Spend()

    meter.read([write(log, whole)])

    assert (meter.spend().input_tokens, meter.activity) == (100, "Read")


def test_a_log_that_names_no_model_is_priced_by_the_one_asked_for(tmp_path):
    log = write(tmp_path / "stream", *process("t", 100))

    assert metered(log, prices={"big": PRICE}).spend().cost_usd is None
    assert metered(log, prices={"big": PRICE}, model="big").spend().cost_usd == pytest.approx(0.12)


def test_plain_output_gives_its_last_line_and_no_spend(tmp_path):
    meter = metered(write(tmp_path / "log", "Reading.\n", "Testing.\n"))

    assert (meter.activity, meter.spend()) == ("Testing.", Spend())
