import re
from html import unescape

import pytest

from ledger import UsageError
from tests.conftest import ROOT
from tests.stats.trials import held, trials


def pages_of(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_every_attempt_has_a_page_and_every_link_leads_to_one(study, cli, tmp_path):
    done = cli("view", "--out", "site", "--baseline", "careful", "--ledger", study.path)

    pages = pages_of(tmp_path / "site")
    linked = {href for html in pages.values() for href in re.findall(r'href="([^"#]+)', html)}
    ids = study.sql("select attempt_id from attempts").to_series()
    assert linked == pages.keys() >= {f"attempt-{each}.html" for each in ids}
    assert "edited_tests" in pages["explain.html"]
    assert "They hold the agents' transcripts" in done.stdout
    assert all("This site holds the agents' transcripts" in html for html in pages.values())
    assert not any(study.path in html or "<script" in html for html in pages.values())


def test_it_holds_nothing_of_the_answer_key(ledger, tmp_path):
    ledger.ingest(ROOT / "data/rounds/sample-08")
    keys = ledger._session().values("file_path", "named_paths where list_name = 'expected_files'")
    assert any(key in text for key in keys for text in ledger.sql("select text from steps")["text"])

    ledger.view(out=tmp_path / "site", tell=lambda _: None)

    everything = unescape("".join(pages_of(tmp_path / "site").values()))
    assert [key for key in keys if key in everything] == []
    assert "[answer-key file]" in everything
    assert "expected_files" not in everything


def test_it_replaces_an_earlier_site_and_nothing_else(ledger, tmp_path):
    held(ledger, trials(of=1, baseline=[1], new=[0]))
    ledger.view(out=(out := tmp_path / "site"))
    earlier = pages_of(out)

    ledger.retract("r", reason="a mistake")
    ledger.view(out=out)

    assert any(name.startswith("attempt-") for name in earlier)
    assert not any(name.startswith("attempt-") for name in pages_of(out))
    (out / "index.html").write_text("my own page")
    with pytest.raises(UsageError, match="holds other files"):
        ledger.view(out=out)
    assert (out / "index.html").read_text() == "my own page"
