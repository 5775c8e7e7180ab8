import pytest

from ingest.formats.prices import prices_in
from ingest.source import UnusableError
from ledger import Ledger
from tests.agent_logs import count, init, message, meta, result, rollout, write
from tests.events import assigned, checked, event, record

HEADER = "model,input,cache_write,cached_input,output\n"
COSTS = (
    "select lane_id, round(cost_usd, 6), is_estimated, is_lower_bound from token_usage order by 1"
)
MILLION = 1_000_000


def lane(name, model, **usage):
    yield from (assigned(name, name, model=model), checked(name, "fix", passed=True))
    yield event("token_usage", lane_id=name, task_id="fix", output_tokens=MILLION, **usage)


def price(ledger, tmp_path, rows):
    return ledger.prices(write(tmp_path / "prices.csv", HEADER, rows))


def test_prices_fill_in_missing_costs_with_the_cache_priced_apart(ledger, tmp_path, caplog):
    cached = {"cached_input_tokens": 6 * MILLION, "cache_write_tokens": 3 * MILLION}
    record(
        ledger,
        *lane("cached", "Lab/Big", input_tokens=10 * MILLION, **cached),
        *lane("stated", "big", input_tokens=MILLION, cost_usd=0),
        *lane("half", "big"),
        *lane("other", "rival/small", input_tokens=MILLION),
    )

    models = price(ledger, tmp_path, "big,2,2.5,0.1,10\nlab/small,1,1,1,1\n")

    assert ledger.sql(COSTS).rows() == [
        ("cached", 1 * 2 + 3 * 2.5 + 0.6 + 10, True, False),
        ("half", 10, True, True),
        ("other", None, False, False),
        ("stated", 0, False, False),
    ]
    assert models["model", "priced_as"].rows() == [
        ("Lab/Big", "big"),
        ("big", "big"),
        ("rival/small", None),
    ]
    assert "Still without a price: rival/small." in caplog.text


def test_each_request_is_priced_by_its_own_model(ledger, tmp_path):
    logs = {
        "switched": [
            *(meta("t"), rollout("turn_context", model="big"), count(1000, 1000)),
            *(rollout("turn_context", model="small"), count(3000, 2000)),
        ],
        "killed": [init(), result(1000), init(), message("a", 2000, model="small")],
        "unpriced": [init("u"), message("b", 1000, "u"), message("c", 1000, "u", model="rare")],
    }
    for name, lines in logs.items():
        ledger.ingest(write(tmp_path / name, *lines), lane_id=name)

    price(ledger, tmp_path, "big,100,,,0\nsmall,10,,,0\n")

    assert ledger.sql(COSTS).rows() == [
        ("killed", 1.02, True, True),
        ("switched", 0.12, True, False),
        ("unpriced", 0.1, True, True),
    ]


def test_a_cost_stated_apart_from_its_tokens_gets_no_estimate_on_top(ledger, tmp_path):
    record(ledger, *lane("a", "big"), event("token_usage", lane_id="a", cost_usd=3))

    price(ledger, tmp_path, "big,1,1,1,1\n")

    assert ledger.sql("select cost_usd, is_estimated from arm_usage").rows() == [(3, False)]


def test_a_later_price_replaces_an_earlier_one_in_every_copy(ledger, tmp_path):
    record(ledger, *lane("a", "big", input_tokens=0))
    for rows in ("big,1,1,1,5\n", "big,1,1,1,7\n", "big,1,1,1,5\n", "small,1,1,1,9\n"):
        price(ledger, tmp_path, rows)
    ledger.rebuild(tmp_path / "rebuilt")
    ledger.export(out=tmp_path / "all.jsonl")
    Ledger(tmp_path / "imported").ingest(tmp_path / "all.jsonl")

    cost = "select cost_usd from token_usage"
    assert [ledger.sql(cost, as_of=n).item() for n in range(1, 6)] == [None, 5, 7, 5, 5]
    assert [Ledger(tmp_path / name).sql(cost).item() for name in ("rebuilt", "imported")] == [5, 5]
    assert ledger.verify().ok


def test_a_printed_cost_says_that_it_is_estimated(ledger, cli, tmp_path):
    record(ledger, *lane("control", "big", input_tokens=9), *lane("tool", "big", cost_usd=2))
    price(ledger, tmp_path, "big,1,1,1,5\n")

    compared = cli("compare", "--metric", "cost")

    assert "estimated from prices, in whole or part: control." in cli("report", "r1").stdout
    assert "estimated from prices in 1 run of control." in compared.stdout + compared.stderr


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffModel;Input;Cache write;Cached input;Output\r\nbig;2;2,5;0,125;10\r\n;;;;\r\n",
        "Our prices\n\nmodel\toutput\tinput\tcache_read\tcache_write\nbig\t10\t2\t.125\t2.5",
        'Model,Input ($/MTok),Cache writes,Cached,Output USD,note\n big ,$2.00,"$2.50",$0.125,$10',
        HEADER + "big,2,2.5,0.125,10\n# an old price\nBIG,2,2.5,0.125,10,\n",
    ],
)
def test_a_list_as_people_save_it_gives_the_same_prices(text):
    ((_, found),) = prices_in(text.encode())

    figures = found.input, found.cache_write, found.cached_input, found.output
    assert (found.model, *figures) == ("big", 2, 2.5, 0.125, 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("big,2,2.5,0.1,10\n", "has no header"),
        ("model,input_tokens,output_tokens\nbig,9000,70\n", "has no header"),
        (HEADER, "no prices"),
        (HEADER + "big,2,2,5,0,1,10\n", "more cells on line 2"),
        (HEADER + "big,2,10\n", "too few cells on line 2"),
        (HEADER + "big,2,,,\n", "line 2 that lacks output"),
        (HEADER + "big,-2,,,1\n", "line 2 that has input -2.0"),
        (HEADER + "big,€2,,,1\n", 'input "€2" on line 2'),
        (HEADER + "big,2,,,1\nbig,3,,,1\n", "on lines 2 and 3"),
        ("model;input;output\nbig;1,250;10\n", "could be thousands or decimals"),
    ],
)
def test_an_unclear_list_is_refused_with_its_line(text, cause):
    with pytest.raises(UnusableError, match=cause):
        prices_in(text.encode())
