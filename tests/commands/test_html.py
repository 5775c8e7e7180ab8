import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest

from ledger.viewer.terminal_hints import without_hints
from queries import catalog
from tests.events import assigned, checked, event, judged, record, reported
from tests.stats.trials import A, B, C, by_task, held, trials

HOSTILE = '</text></svg><script>alert(1)</script><img src="x">"\x1b[2J'


class Page(HTMLParser):
    """What a browser would make of the report."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.sections, self.texts = [], set(), [], []
        self.feed(html)
        self.text = " ".join(" ".join(self.texts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}
        if tag == "section":
            self.sections.append(dict(attrs)["id"])

    def handle_data(self, data):
        self.texts.append(data)


def trial(*arms, round_id="r1", task_id="fix"):
    """Two lanes for each arm. Each arm scores a point more than the one before."""
    for rank, arm in enumerate(arms):
        for lane in (0, 1):
            yield assigned(f"{arm}-{lane}", arm, round_id=round_id)
            yield reported(
                f"{arm}-{lane}", task_id, round_id=round_id, score=rank + lane, max_score=20
            )


def test_the_page_of_all_rounds_opens_with_the_verdict_and_cites_the_commit(samples):
    page = Page(samples.report_html())

    (sentence,) = samples.compare().filter("is_headline")["sentence"]
    assert page.sections == ["verdict", "charts", "grid", "flags", "claims", "exclusions"]
    assert sentence in page.text
    assert page.tags.count("figure") == 2
    assert "Synthetic data" in page.text
    assert "is blocked by" in page.text
    assert samples.log()["head"][0] in page.text


def test_what_agents_wrote_stays_text_and_the_page_loads_nothing(ledger):
    record(ledger, *trial("control", HOSTILE, round_id=HOSTILE[:40], task_id=HOSTILE))
    ledger.exclude(task_id=HOSTILE, reason=HOSTILE)
    ledger.include(task_id=HOSTILE)

    html = ledger.report_html()

    page = Page(html)
    assert page.tags.count("figure") == 2
    assert not {"script", "img", "link", "iframe", "a"} & set(page.tags)
    assert not {"style", "src", "href", "xlink:href"} & page.attributes
    assert "<script>alert(1)</script>" in page.text
    assert "\x1b" not in html


def test_no_file_of_a_protocol_rounds_key_is_named(samples):
    details = samples.audit("sample-11").filter(flag="unfound_key_file")["detail"]
    name = re.search(r"found (\S+);", details[0])[1].rpartition("/")[2]

    html = samples.report_html("sample-11")

    assert "lanes found [answer-key file]" in html
    assert name not in html


def test_flags_and_reasons_appear_without_the_names_in_the_answer_key(ledger):
    lanes = {"a": "control", "b": "control", "c": "tool", "d": "tool"}
    record(
        ledger,
        event("answer_key", task_id="fix", expected_files=["src/canary.py", "docs/canary two.md"]),
        *(assigned(lane, arm) for lane, arm in lanes.items()),
        *(reported(lane, "fix", score=1, files_opened=["src/canary.py"]) for lane in "abc"),
        reported("d", "fix", score=2, files_opened=["README"]),
        judged("a", "fix", comparability_class="excluded", exclusion_reason="told of canary.py"),
    )
    ledger.tag("r1", "leaky", reason="the prompt names /lanes/src/canary.py.")
    leaking = [row for row in ledger.audit().to_dicts() if "canary" in row["detail"]]

    html = ledger.report_html("r1")

    assert leaking
    assert all(row["flag"] in html for row in leaking)
    assert "told of [answer-key file]" in html
    assert "canary" not in html


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        ([assigned("a", "control"), assigned("b", "tool")], "No task has a valid result"),
        ([assigned("a", "solo"), checked("a", "fix", passed=True)], "only one arm"),
        (list(trial("red", "blue")), "known to be the control: blue, red."),
    ],
)
def test_a_page_without_a_verdict_says_why(ledger, events, reason):
    record(ledger, *events)

    text = Page(ledger.report_html("r1")).text

    assert reason in text
    assert "no claim about any arm is supported" in text
    assert "Synthetic" not in text


def test_the_command_gives_each_arm_a_verdict_against_the_named_baseline(cli, ledger, tmp_path):
    record(ledger, *trial(*"abcdef"))

    done = cli("report", "--format", "html", "--baseline", "c", "--out", "page.html")

    assert done.returncode == 0, done.stderr
    text = Page((tmp_path / "page.html").read_text(encoding="utf-8")).text
    assert all(f"{arm} is better or worse than c" in text for arm in "abdef")
    assert "5 comparisons share one 5% error rate" in text


def test_one_table_holds_every_arms_claim_and_names_arms_only_where_they_differ(ledger):
    held(ledger, trials(control=C, same=C, twin=C, strong=A))

    claims = Page(ledger.report_html().partition('id="claims"')[2].partition("</section>")[0])

    blocking = ledger.claim().filter(is_met=False, arm="strong").height
    assert claims.tags.count("table") == claims.text.count("real data") == 1
    assert f"strong is better than control on score is blocked by {blocking} " in claims.text
    assert "For each of same, twin, the public claim that it is better" in claims.text
    assert "✗ not met same, twin: the verdict is “not resolved”" in claims.text
    assert "✓ met strong: the verdict is “better”" in claims.text


@pytest.mark.parametrize("baseline", [None, "x"])
def test_only_the_footer_and_the_filters_in_force_are_words_for_a_terminal(ledger, baseline):
    held(ledger, trials(x=C, y=B, z=A) + trials(of=1, once=[1] * 8))
    record(
        ledger,
        assigned("a", "x", round_id="r"),
        checked("a", "t2", round_id="r", invalid_reason="disk"),
    )

    text = Page(ledger.report_html(baseline=baseline, without_tasks="t1").split("</style>")[1]).text

    body = text.partition("--without-task t1")[2].partition("To make this page again")[0]
    assert "A filter left out 1 task (t1)." in body
    assert "in an error (1 of x) are left out." in body
    assert not re.findall("--|`", body)


def test_no_flag_is_explained_in_words_for_a_terminal():
    said = [without_hints(view.fairness) for view in catalog().values() if view.fairness]

    assert "An arm changed." in said
    assert not re.findall("--|`", " ".join(said))


def test_a_users_own_options_are_not_taken_for_advice():
    said = "In lane a: it ran `codex --model big`; --round 2 failed."

    assert without_hints(said) == said


def test_making_a_page_loads_no_library_of_charts_or_frames(samples, ledger):
    held(ledger, by_task(trials(x=C, y=B, z=A), cost=range(1, 9)))
    script = (
        "import sys; from ledger import Ledger; a, b = map(Ledger, sys.argv[1:]);"
        "pages = a.report_html(), a.report_html('sample-03'), b.report_html();"
        "print(*(page.count('</figure>') for page in pages),"
        "*{'altair', 'vl_convert', 'polars'} & {*sys.modules})"
    )

    printed = subprocess.check_output([sys.executable, "-c", script, samples.path, ledger.path])

    assert printed.split() == [b"2", b"2", b"2"]


def test_a_baseline_is_never_quietly_ignored(cli, ledger):
    record(ledger, *trial("control", "tool"))

    mistyped = cli("report", "--format", "html", "--baseline", "contrl")
    unused = cli("report", "--baseline", "control")

    assert (mistyped.returncode, unused.returncode) == (1, 2)
    assert "Did you mean control?" in mistyped.stderr


def test_an_earlier_commit_gives_the_page_as_it_was(ledger):
    record(ledger, *trial("control", "tool"))
    before = ledger.report_html("r1")

    ledger.exclude("r1", lane_id="tool-0", reason="ran out of disk")

    assert "ran out of disk" in ledger.report_html("r1")
    assert ledger.report_html("r1", as_of=1) == before


def test_two_hundred_rounds_fit_in_an_email(ledger):
    record(ledger, *(e for n in range(200) for e in trial("control", "tool", round_id=f"r{n:03}")))

    html = ledger.report_html()

    assert "the last 20 of 200" in html
    assert len(html.encode()) < 300_000
