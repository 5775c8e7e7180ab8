import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ingest.source import Given
from ledger.operations.ingest.watch import Watch
from ledger.store.addresses import locate
from tests.conftest import ROOT
from tests.events import assigned, jsonl, reported

SAMPLE = ROOT / "data/rounds/sample-03"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "running"


@pytest.fixture
def watch(ledger, folder):
    return Watch(locate(ledger.path), [folder], Given())


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def result(score, task_id="t1"):
    return jsonl([assigned("a1", "a"), reported("a1", task_id, score=score, max_score=10)])


def scores(ledger):
    return ledger.sql("select score from outcomes order by task_id")["score"].to_list()


def test_a_round_written_in_pieces_ends_with_the_figures_of_one_ingest(
    watch, folder, ledger, samples
):
    passes = []
    for share in (0.01, 0.4, 1):
        for path in (path for path in SAMPLE.rglob("*") if path.is_file()):
            content = path.read_bytes()
            write(folder / path.relative_to(SAMPLE), content[: int(len(content) * share)])
        if share == 0.4:
            write(folder / "round.json", (SAMPLE / "round.json").read_bytes())
        passes += watch.look()
    passes += watch.finish()

    assert [problem for each in passes for problem in each.problems] == []
    assert [each.appended > 0 for each in passes] == [False, True, True, False]
    assert ledger.rounds()["round_id"].to_list() == ["sample-03"]
    ours, theirs = (held.report_document("sample-03") for held in (ledger, samples))
    for key in ("arms", "lanes", "adjudication", "full_reading", "problems"):
        assert ours[key] == theirs[key]


def test_a_folder_that_does_not_exist_yet_is_no_problem(watch, ledger):
    assert watch.look() == []
    assert not Path(ledger.path).exists()


def test_a_line_with_no_end_waits_for_the_last_pass(watch, folder, ledger):
    write(folder / "events.jsonl", result(7).rstrip())

    watch.look()
    assert scores(ledger) == []
    watch.finish()
    assert scores(ledger) == [7]


def test_files_are_not_read_again_until_one_changes(watch, folder, monkeypatch):
    write(folder / "events.jsonl", result(7))
    watch.look()
    monkeypatch.delattr("ingest.discovery.find")

    assert watch.look() == []


def test_a_warning_is_given_once(watch, folder):
    write(folder / "notes.txt", "hello\n")
    write(folder / "events.jsonl", result(7))
    passes = watch.look()
    write(folder / "events.jsonl", result(7) + result(8, "t2"))
    passes += watch.look() + watch.finish()

    assert [len(each.warnings) for each in passes] == [1, 0, 0]


def test_a_file_that_goes_back_to_an_earlier_state_is_followed_there(watch, folder, ledger):
    for score in (7, 10, 7):
        write(folder / "events.jsonl", result(score))
        assert [each.warnings for each in watch.look()] == [[]]

    assert scores(ledger) == [7]


def test_a_copy_that_was_stale_from_the_start_stays_out(watch, folder, ledger):
    for score in (7, 10):
        write(folder / "events.jsonl", result(score))
        ledger.ingest(folder)
    write(folder / "events.jsonl", result(7))

    watch.look()
    watch.finish()

    assert scores(ledger) == [10]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_command_with_a_last_pass(folder, ledger, number):
    write(folder / "events.jsonl", result(7).rstrip())
    command = [sys.executable, "-m", "ledger", "ingest", folder, "--watch", "--format", "json"]

    with subprocess.Popen([*command, "--ledger", ledger.path], stdout=subprocess.PIPE) as process:
        first = process.stdout.readline()
        process.send_signal(number)
        last = process.stdout.read()

    assert process.returncode == 0
    assert [json.loads(line)["commit"] for line in (first, last)] == [1, 2]
    assert scores(ledger) == [7]


@pytest.mark.parametrize(
    "arguments", [("-", "--watch"), (".", "--watch", "--interval", 0), (".", "--interval", 1)]
)
def test_standard_input_and_a_senseless_interval_are_wrong_usage(cli, arguments):
    assert cli("ingest", *arguments, stdin="").returncode == 2
