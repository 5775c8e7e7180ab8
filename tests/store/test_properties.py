"""However a round reaches the ledger, its figures are those of its files."""

import json
import shutil
from random import Random

import pytest

from data.generator import write_round
from ledger import Ledger


def figures(ledger, as_of=None):
    return ledger.report(as_of=as_of).drop("^.*(commit|head).*$").to_dicts()


def unfinished(judged, folder, rng, progress):
    """The round before the judge came, with streams cut at any byte and some results not in."""
    shutil.copytree(judged, folder)
    for path in sorted(folder.glob("event-streams/*")):
        content = path.read_bytes()
        start = content.index(b"\n") + 1
        path.write_bytes(content[: start + int((len(content) - start) * progress * rng.random())])
    for path in sorted(folder.glob("lane-results/*")):
        if path.stem.startswith("judge") or rng.random() >= progress:
            result = json.loads(path.read_text())
            result |= {"agent_testimony": "", "adjudications": []}
            for task in result["task_results"]:
                task |= {"final_state": "partial", "evidence": []}
                task["scores"] = dict.fromkeys(task["scores"], 0)
            path.write_text(json.dumps(result))
    return folder


@pytest.mark.parametrize("seed", [1, 2])
def test_each_state_of_a_round_has_the_figures_it_would_have_alone(ledger, tmp_path, seed):
    rng = Random(seed)
    judged = tmp_path / "judged"
    write_round(judged, "r1", seed=seed, task_count=2)
    template = unfinished(judged, tmp_path / "template", rng, 0)
    states = [template, unfinished(judged, tmp_path / "running", rng, 0.7), judged]

    commits = [ledger.ingest(state).commit for state in states]

    assert commits == [1, 2, 3]
    for commit, state in zip(commits, states, strict=True):
        alone = Ledger(tmp_path / f"alone-{commit}")
        alone.ingest(state)
        assert figures(ledger, commit) == figures(alone)
    copy = shutil.copytree(judged, tmp_path / "copy")
    assert ledger.ingest(copy, *rng.sample(states, 3)).appended == 0


@pytest.mark.parametrize("seed", [1, 2])
def test_a_stream_that_arrives_in_any_pieces_is_stored_as_the_whole(ledger, tmp_path, seed):
    rng = Random(seed)
    types = [rng.choice(["läs", "test", "finding"]) for _ in range(6)]
    whole = "".join(f'{{"type":"{name}"}}' + rng.choice(["\n", "\r\n"]) for name in types).encode()
    path = tmp_path / "r1/event-streams/a.jsonl"
    path.parent.mkdir(parents=True)

    for size in [*sorted(rng.sample(range(len(whole)), 4)), len(whole)]:
        path.write_bytes(whole[:size])
        ledger.ingest(tmp_path / "r1")

    stored = ledger.sql("select line_no, event_type from lane_events order by line_no")
    assert stored.rows() == list(enumerate(types, start=1))
