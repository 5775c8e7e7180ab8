"""Given somewhere to link to, the page's figures lead to their attempts."""

import re
from html import unescape
from urllib.parse import urlencode

import pytest

from ledger.viewer.overview import overview
from ledger.viewer.rendering import environment
from tests.commands.test_html import Page


def link(page, **keys):
    assert None not in keys.values()
    return f"{page}?{urlencode(sorted(keys.items()))}"


@pytest.fixture(scope="module")
def contexts(samples):
    return {each: overview(samples._session(None, each), None) for each in (None, "sample-10")}


def links(context, section):
    template = environment().get_template(f"sections/{section}.html")
    found = re.findall(
        r'<a href="(.*?)">(.*?)</a>', template.render(context, link=link, withhold=str), re.DOTALL
    )
    return {(Page(text).text, unescape(href)) for href, text in found}


@pytest.mark.parametrize(
    ("round_id", "section", "text", "href"),
    [
        (None, "verdict", "with_tool", "attempts?arm=with_tool"),
        (None, "verdict", "without_tool", "attempts?arm=without_tool"),
        (None, "charts", "sample-03", "attempts?arm=with_tool&round=sample-03"),
        (None, "grids", "sample-03", "round?round_id=sample-03"),
        (None, "grids", "with_tool", "attempts?arm=with_tool&round=sample-03"),
        (None, "grids", "18.83", "attempts?lane=tool-1&round=sample-12"),
        (None, "grids", "20.83", "attempts?round=sample-12&task=add_pause"),
        (None, "claims", "with_tool", "attempts?arm=with_tool"),
        ("sample-10", "verdict", "with_tool", "attempts?arm=with_tool&round=sample-10"),
        ("sample-10", "charts", "without_tool", "attempts?arm=without_tool&round=sample-10"),
        (
            "sample-10",
            "flags",
            "control-2, map_forecast",
            "attempts?lane=control-2&round=sample-10&task=map_forecast",
        ),
        (
            "sample-10",
            "flags",
            "event-streams/control-2.jsonl:2",
            "file?line=2&path=event-streams%2Fcontrol-2.jsonl&round=sample-10",
        ),
    ],
)
def test_a_name_or_a_mean_links_to_what_it_stands_for(contexts, round_id, section, text, href):
    assert (text, href) in links(contexts[round_id], section)


def test_each_cell_links_to_the_attempt_with_its_score(contexts, samples):
    found = links(contexts["sample-10"], "grids")

    cells = {href: float(text.split()[1].rstrip("▲")) for text, href in found if "_id=" in href}
    attempts = samples.sql("select attempt_id, score from attempts where round_id = 'sample-10'")
    assert cells == {f"attempt?attempt_id={each}": score for each, score in attempts.rows()}
