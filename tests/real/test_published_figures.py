"""Real rounds give the figures that their authors published."""

import json
import shutil
from datetime import datetime

from ledger import Ledger

ROUND = "real-world-v2-20260513T231822Z"


def held_to(published, ours):
    """Our report, cut down to the keys that the published one has."""
    if isinstance(published, dict) and "schema" in published:
        return {key: held_to(value, ours[key]) for key, value in published.items()}
    return ours


def test_the_published_report_follows_from_the_ledger_alone(shared, tmp_path, cli):
    folder = shutil.copytree(
        shared / "rounds/real-world-v2", tmp_path / "copy", copy_function=shutil.copyfile
    )
    published = json.loads((folder / "published-report.json").read_text())
    del published["generated_at"], published["public_claim_blockers"]
    assert cli("ingest", folder).returncode == 0
    for path in (folder, *folder.glob("*/")):
        path.chmod(0o755)
    shutil.rmtree(folder)

    ours = json.loads(cli("report", ROUND, "--format", "json").stdout)

    assert held_to(published, ours) == published
    assert len(ours["public_claim_blockers"]) == 2


def test_the_fuller_reading_shows_what_the_strict_one_discards(real):
    report = real.report_document(ROUND)

    full = report["full_reading"]
    assert (full["off_vocabulary_event_count"], full["line_count"]) == (44, 118)
    arms = ("m1nd_available", "no_m1nd")
    assert [full["arms"][arm]["median_all_agent_event_count"] for arm in arms] == [21, 14]
    assert [report["arms"][arm]["median_agent_event_count"] for arm in arms] == [17, 5]


def test_a_sibling_protocols_streams_give_its_published_counts_and_times(shared, tmp_path):
    folder = shared / "rounds/bughunt-tempo"
    ledger = Ledger(tmp_path / "ledger")
    ledger.ingest(folder)

    ours = ledger.sql("""
        select
            lane_id,
            arm as instruction_mode,
            count(*) as event_count,
            count(*) filter (where event_source = 'agent') as agent_event_count,
            min(occurred_at) as first_event_at,
            min(occurred_at) filter (where event_source = 'agent') as first_agent_event_at,
            max(occurred_at) filter (where event_source = 'agent') as last_agent_event_at
        from lane_events group by all order by lane_id
    """)

    assert ours.to_dicts() == [
        {k: datetime.fromisoformat(lane[k]) if k.endswith("_at") else lane[k] for k in ours.columns}
        for lane in json.loads((folder / "published-events.json").read_text())["lanes"]
    ]
