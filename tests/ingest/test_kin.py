"""The indexes that spare asking every held file must give what asking each of them would."""

import random

import pytest

from ledger import Ledger
from ledger.engine.session import Session
from ledger.operations.ingest import kin
from tests.events import assigned, checked, event, jsonl

SECRET = f"ghp_{'a1' * 18}"


def lane_file(chance, lane):
    """Files may open alike, share an id that is then stored once, and hold a credential."""
    opening = chance.choice([[], [event("round_opened")], [event("round_opened", event_id="o")]])
    events = [*opening, assigned(lane, "plain", notes=chance.choice(["", SECRET]))]
    for task in range(6):
        ids = {"event_id": f"{lane}/{task}"} if chance.random() < 0.3 else {}
        events.append(checked(lane, f"t{task}", passed=chance.random() < 0.5, **ids))
    return jsonl(events)


@pytest.mark.parametrize("seed", range(3))
def test_states_under_any_name_find_their_source(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    whole = [lane_file(chance, f"l{number}") for number in range(8)]
    ledgers = {few: Ledger(tmp_path / f"few-{few}") for few in (0, 1000)}
    statuses = set()
    for turn in range(3):
        folder = tmp_path / f"turn-{turn}"
        folder.mkdir()
        for number, text in enumerate(chance.choices(whole, k=10)):
            lines = text.splitlines(keepends=True)
            cut = "".join(lines[: chance.randint(1, len(lines))])
            (folder / f"{turn}-{number}.jsonl").write_text(cut[: chance.choice([None, None, -9])])
        seen = []
        for few, ledger in ledgers.items():
            monkeypatch.setattr(kin, "FEW", few)
            done = ledger.ingest(folder)
            seen.append((done.head, done.files.rows()))
        assert seen[0] == seen[1]
        statuses |= {status for status, count in done.counts.items() if count}
    assert {"new", "grown", "stale"} <= statuses


def test_an_earlier_state_is_known_beside_the_export_that_holds_its_source(ledger, tmp_path):
    chance, other = random.Random(0), Ledger(tmp_path / "other")
    (folder := tmp_path / "lanes").mkdir()
    for number in range(kin.FEW + 2):
        (folder / f"{number}.jsonl").write_text(lane_file(chance, f"l{number}"))
    other.ingest(folder)
    other.export(out=tmp_path / "all.jsonl")
    lines = (folder / "0.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "backup.jsonl").write_text("".join(lines[:4]))

    done = ledger.ingest(tmp_path / "all.jsonl", tmp_path / "backup.jsonl")

    assert (done.counts["new"], done.counts["stale"]) == (kin.FEW + 2, 1)


def test_more_files_ask_no_more_queries(tmp_path, monkeypatch):
    asked, table, counts = [], Session.table, []
    monkeypatch.setattr(Session, "table", lambda *args: asked.append(args) or table(*args))
    for count in (6, 30):
        chance, ledger = random.Random(0), Ledger(tmp_path / f"ledger-{count}")
        for turn in "ab":
            (folder := tmp_path / f"{turn}{count}").mkdir()
            for number in range(count):
                (folder / f"{turn}{number}.jsonl").write_text(lane_file(chance, f"{turn}{number}"))
            asked.clear()
            ledger.ingest(folder)
        counts.append(len(asked))

    assert counts[0] == counts[1]
