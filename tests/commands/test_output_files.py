import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ledger import LedgerError
from ledger.files import write_folder, write_whole

QUERY = ["sql", "select 1 as one", "--format", "csv"]
WRITERS = {
    "report.json": ["report", "sample-01", "--format", "json"],
    "rows.parquet": ["sql", "from outcomes", "--format", "parquet"],
    "all.jsonl.gz": ["export"],
    "views.duckdb": ["views"],
}


def run(ledger, *arguments, **how):
    command = [sys.executable, "-B", "-m", "ledger", "--ledger", ledger.path, *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **how)


def little_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


@pytest.mark.parametrize("name", WRITERS)
def test_a_failed_write_keeps_the_old_file_and_names_it(samples, tmp_path, name):
    (out := tmp_path / name).write_text("old")

    done = run(samples, *WRITERS[name], "--out", out, preexec_fn=little_room)

    assert done.returncode == 1
    assert done.stderr == f"Cannot write {out}: File too large. Nothing was written.\n"
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "old")


@pytest.mark.parametrize("folder", ["new", "."])
def test_a_failed_export_leaves_no_part_of_the_round(samples, tmp_path, folder):
    done = run(samples, "export", "sample-01", "--out", tmp_path / folder, preexec_fn=little_room)

    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert done.stderr.startswith(f"Cannot write {tmp_path / folder}/")


def test_files_already_added_to_a_folder_are_taken_back_if_one_cannot_be(tmp_path):
    (tmp_path / "taken").write_text("mine")

    with pytest.raises(LedgerError, match="taken/second"):
        write_folder(tmp_path, {"first": b"1", "taken/second": b"2"})

    assert list(tmp_path.iterdir()) == [tmp_path / "taken"]


def test_a_failed_write_of_the_harness_names_its_file(ledger, tmp_path):
    done = run(ledger, "init", "--battery", "tiny", "--out-dir", tmp_path, preexec_fn=little_room)

    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert f"Cannot write {tmp_path / 'round.json'}" in done.stderr


def test_a_link_stays_a_link_and_its_file_keeps_its_permissions(tmp_path):
    (file := tmp_path / "file").touch(mode=0o640)
    (link := tmp_path / "link").symlink_to("file")

    write_whole(link, b"new")

    assert link.is_symlink()
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o640)


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (file := tmp_path / "file").write_text("old")
    file.chmod(0o444)
    if os.getuid() == 0:  # Root may write to any file.
        monkeypatch.setattr(os, "access", lambda path, _: Path(path).stat().st_mode & 0o200)

    with pytest.raises(LedgerError, match="is read-only"):
        write_whole(file, b"new")

    assert file.read_text() == "old"


def test_a_named_pipe_gets_the_content_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")

    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_bytes)
        write_whole(pipe, b"through")

    assert (read.result(), pipe.is_fifo()) == (b"through", True)


def test_an_open_descriptor_is_written_where_it_stands(samples, tmp_path):
    (log := tmp_path / "log").write_text("before\n")
    (tmp_path / "stdout").symlink_to("/dev/fd/1")

    with log.open("a") as file:
        run(samples, *QUERY, "--out", tmp_path / "stdout", stdout=file)
        file.write("after\n")

    assert log.read_text() == "before\none\n1\nafter\n"


def test_a_name_may_be_as_long_as_the_disk_allows(tmp_path):
    write_whole(file := tmp_path / ("n" * os.pathconf(tmp_path, "PC_NAME_MAX")), b"fits")

    assert file.read_bytes() == b"fits"
