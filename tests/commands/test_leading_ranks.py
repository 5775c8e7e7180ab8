"""With many arms and no baseline, a report and its page open with the ranking."""

import pytest

from tests.stats.trials import A, B, C, by_task, held, trials


@pytest.mark.parametrize("arguments", [[], ["r"]])
def test_a_report_opens_with_the_ranking(ledger, cli, arguments):
    held(ledger, trials(x=C, y=B, z=A))

    assert cli("report", *arguments).stdout.startswith(cli("rank").stdout.partition("\nOf 8")[0])


def test_a_baseline_or_two_arms_keep_the_report_as_it_is(ledger, cli):
    held(ledger, trials(control=C, x=B, y=B, z=A))

    assert cli("report").stdout.startswith("Arms in 1 round")
    assert cli("report", "--arm", "y", "--arm", "z").stdout.startswith("Arms in 1 round")
    assert "z leads with 90.0%" in cli("report", "--arm", "[xyz]").stdout


def test_the_page_ranks_under_its_filters_and_keeps_names_as_text(ledger):
    held(ledger, by_task(trials(**{"<i>x": C, "y": B, "z": A}), cost=range(1, 9)))

    page = ledger.report_html(without_tasks="t[5-8]")

    assert "z leads with 95.0% (4 shared tasks" in page
    assert page.count("<figure") == 2
    assert ("No verdict" in page, "<i>" in page, "&lt;i&gt;x" in page) == (False, False, True)


def test_a_baseline_that_is_named_puts_the_comparison_first(ledger):
    page = held(ledger, trials(x=C, y=B, z=A)).report_html(baseline="x")

    assert ("z is better than x" in page, "may be best" in page) == (True, False)
