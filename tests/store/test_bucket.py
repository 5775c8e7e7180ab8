import json
import os
import shutil
import subprocess
import sys
import traceback
from contextlib import ExitStack
from datetime import timedelta
from uuid import uuid4

import pytest
from deltalake import DeltaTable

from ledger import DamagedError, Ledger, LedgerError, NotFoundError, UsageError
from ledger.store import compaction
from ledger.store.snapshot import data_names
from tests.conftest import ROOT
from tests.reading.serving import client
from tests.store import s3
from tests.store.damage import SAMPLES, scored_round
from tests.store.relay import relay_to
from tests.store.test_races import WRITER

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(bool(s3.why_unavailable()), reason=str(s3.why_unavailable())),
]


@pytest.fixture(scope="session")
def port(tmp_path_factory):
    with s3.server(tmp_path_factory.mktemp("s3")) as port:
        yield port


@pytest.fixture(autouse=True)
def _only_our_server(port, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in s3.variables(port).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def relay(port, monkeypatch, _only_our_server):
    """Name it before `bucket`, which then goes through it."""
    with relay_to(port) as relay:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{s3.HOST}:{relay.port}")
        yield relay


@pytest.fixture
def bucket(_only_our_server):
    """A ledger in the bucket, which does not exist yet."""
    return Ledger(f"s3://{s3.BUCKET}/ledgers/{uuid4().hex}")


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_bucket_gives_the_same_head_report_and_files_as_a_folder(bucket, samples, tmp_path):
    bucket.ingest(SAMPLES)

    assert bucket.verify(head=samples.verify().head).faults == []
    assert bucket.ingest(SAMPLES).appended == 0
    assert bucket.report().equals(samples.report())
    bucket.export("sample-01", out=tmp_path / "out")
    assert files_in(tmp_path / "out") == files_in(SAMPLES / "sample-01")


def test_the_commands_work_on_a_bucket(bucket, cli, tmp_path):
    def run(*arguments):
        done = cli(*arguments, "--ledger", bucket.path, "--format", "json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    head = run("ingest", scored_round(tmp_path, "r1"))["head"]

    assert run("sql", "select distinct round_id from outcomes") == [{"round_id": "r1"}]
    assert run("copy", "home")["head"] == head
    assert run("rebuild", "--out", f"{bucket.path}-rebuilt")["head"] == head
    assert not (tmp_path / "s3:").exists()


def test_the_site_reads_a_bucket_and_follows_its_commits(bucket):
    bucket.ingest(SAMPLES / "sample-01")
    site = client(bucket)
    attempt_id = bucket.sql("select min(attempt_id) from attempts").item()
    assert 'class="step is-call' in site.get(f"/attempts/{attempt_id}").text

    bucket.ingest(SAMPLES / "sample-03")

    assert "sample-03" in site.get("/rounds").text


def test_the_notebooks_find_the_bucket(bucket, filled, monkeypatch):
    filled.copy(bucket.path)
    monkeypatch.setenv("ROUNDLEDGER_PATH", bucket._snapshot().location.uri)  # As `lab` sets it.
    command = [sys.executable, "-c", "import workbench; workbench.open_ledger()"]

    printed = subprocess.check_output(command, cwd=ROOT / "notebooks", text=True)

    assert "Rounds in the ledger: 3." in printed


def test_sql_needs_no_extension_and_reads_nothing_else_in_the_bucket(bucket, filled):
    filled.copy(bucket.path)

    assert bucket.sql("select count(distinct round_id) from events").item() == 3
    assert not bucket._session().tuples(
        "from duckdb_extensions() where loaded and extension_name = 'httpfs'"
    )
    with pytest.raises(LedgerError, match="Permission"):
        bucket.sql(f"from read_text('s3://{s3.BUCKET}/ready')")


def test_the_figures_of_one_round_fetch_only_its_own_files(relay, bucket):
    for folder in sorted(SAMPLES.glob("sample-0[123]")):
        bucket.ingest(folder)
    own = {f.name: f for f in bucket._snapshot().files if f.rounds == ("sample-02", "sample-02")}
    relay.fetched.clear()

    bucket.report_document("sample-02")

    assert {path[path.index("shelf=") :] for path, _ in relay.fetched if "shelf=" in path} <= {*own}
    assert any("shelf=facts" in path for path, _ in relay.fetched)


def test_a_query_fetches_only_the_columns_that_it_reads(relay, bucket, tmp_path):
    lines = (json.dumps({"type": "note", "text": os.urandom(500).hex()}) for _ in range(4000))
    folder = shutil.copytree(SAMPLES / "sample-01", tmp_path / "round")
    min(folder.glob("event-streams/*.jsonl")).write_text("\n".join(lines) + "\n")
    bucket.ingest(folder)
    stored = sum(file.size for file in bucket._snapshot().files)
    relay.fetched.clear()

    assert bucket.sql("select max(line_no) from lane_events").item() == 4000

    assert 0 < sum(size for path, size in relay.fetched if "shelf=" in path) < stored / 10


def test_operators_who_ingest_at_once_store_each_event_once(bucket, tmp_path):
    sources = [scored_round(tmp_path, f"r{number}") for number in range(6)]

    with ExitStack() as stack:
        writers = []
        for first in range(4):
            command = [sys.executable, "-c", WRITER, bucket.path, "", *sources[first : first + 3]]
            writer = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            writers.append(stack.enter_context(writer))
            stack.callback(writer.kill)
        assert [writer.stdout.readline() for writer in writers] == [b"ready\n"] * 4
        for writer in writers:
            writer.stdin.close()
        acknowledged = sum(int(writer.stdout.read()) for writer in writers)

    stored = bucket.sql(
        "select count(*) from events where kind in ('lane_assigned', 'adjudication')"
    )
    assert acknowledged == stored.item() == 2 * len(sources)
    assert bucket.verify().faults == []


def test_a_commit_whose_answer_is_lost_keeps_its_files(relay, bucket, tmp_path):
    relay.loses_answer_to = "01.json"

    summary = bucket.ingest(scored_round(tmp_path, "r1"))

    assert (relay.loses_answer_to, summary.commit, summary.appended) == (None, 1, 2)
    assert bucket.verify().faults == []


@pytest.mark.parametrize("job", ["ingest", "copy", "rebuild"])
def test_a_put_that_meets_a_conflict_is_sent_again(relay, bucket, filled, tmp_path, job):
    parts = ["_conditional_put", "00.json", "01.json", "shelf=", "_acknowledged"]
    relay.conflicts = dict.fromkeys(parts, 2)

    if job == "ingest":
        head = bucket.ingest(scored_round(tmp_path, "r1")).head
    else:
        head = getattr(filled, job)(bucket.path).head

    assert relay.conflicts == dict.fromkeys(parts, 0)
    assert bucket.verify(head=head).faults == []


def test_a_conflict_that_never_ends_is_named(relay, bucket, tmp_path, monkeypatch):
    monkeypatch.setattr("ledger.store.bucket.objects.PAUSES", (0, 0, 0))
    relay.conflicts = {"01.json": 3}
    source = scored_round(tmp_path, "r1")

    with pytest.raises(LedgerError, match="409 Conflict 3 times"):
        bucket.ingest(source)

    assert bucket.ingest(source).commit == 1


def test_an_interrupted_copy_into_a_bucket_is_closed_until_it_is_finished(relay, bucket, filled):
    relay.refuses = "02.json"
    with pytest.raises(LedgerError, match="refused"):
        filled.copy(bucket.path)
    relay.refuses = None

    with pytest.raises(DamagedError, match="roundledger copy"):
        bucket.rounds()

    filled.copy(bucket.path)
    assert len(bucket.rounds()) == 3


def test_another_programs_optimize_of_a_bucket_is_repaired(bucket, filled):
    head = filled.copy(bucket.path).head
    DeltaTable(bucket.path, storage_options=bucket._location.delta_options()).optimize.compact()

    assert "OPTIMIZE" in bucket.repair()[-1]

    assert bucket.verify(head=head).faults == []


def test_a_server_that_ignores_conditional_puts_is_not_written_to(relay, bucket, tmp_path):
    relay.drops_conditions = True

    with pytest.raises(LedgerError, match="ignores conditional puts"):
        bucket.ingest(scored_round(tmp_path, "r1"))
    with pytest.raises(NotFoundError):
        bucket.rounds()


def test_compaction_merges_and_sweeps_objects(bucket, filled, monkeypatch):
    head = filled.copy(bucket.path).head
    monkeypatch.setattr(compaction, "GRACE", timedelta(hours=-1))

    assert bucket.compact() == (3, 3)

    assert len(data_names(bucket._location)) == 1
    assert bucket.verify(head=head).faults == []
    assert bucket.report().equals(filled.report())


def test_a_ledger_goes_to_a_bucket_and_back_with_its_chain(bucket, filled, tmp_path):
    head = filled.verify().head

    filled.copy(bucket.path)
    later = bucket.ingest(scored_round(tmp_path, "r4")).head
    back = bucket.copy(filled.path)

    assert (back.commit, back.head, back.files) == (4, later, 1)
    assert bucket.verify(head=head).faults == filled.verify(head=later).faults == []


def test_a_missing_object_is_damage(bucket, filled):
    filled.copy(bucket.path)
    bucket._location.remove(name := min(data_names(bucket._location)))

    assert [(fault.file, fault.cause) for fault in bucket.verify().faults] == [(name, "is missing")]
    with pytest.raises(DamagedError, match=name):
        bucket.report()


def test_no_key_is_stored_or_written_into_a_script(bucket, tmp_path):
    bucket.ingest(scored_round(tmp_path, "r1"))

    bucket.copy(tmp_path / "out" / "copy")
    bucket.export_views(tmp_path / "out" / "views.sql")
    bucket.export_views(tmp_path / "out" / "views.duckdb")

    everything = b"".join(files_in(tmp_path / "out").values())
    assert b"create secret" in everything
    assert s3.KEY.encode() not in everything
    assert s3.SECRET.encode() not in everything


@pytest.mark.parametrize("refused", ["list-type", "01.json", "shelf="])
def test_a_refusal_is_no_damage_and_quotes_no_key(relay, bucket, filled, refused):
    filled.copy(bucket.path)
    relay.refuses = refused

    with pytest.raises(LedgerError, match=r"refused the credentials \(AccessDenied\)") as caught:
        bucket.report()

    assert not isinstance(caught.value, DamagedError)
    assert s3.KEY not in "".join(traceback.format_exception(caught.value))


def test_missing_credentials_fail_before_any_request(relay, monkeypatch):
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")

    with pytest.raises(LedgerError, match="no credentials"):
        Ledger(f"s3://{s3.BUCKET}/any").rounds()
    assert relay.fetched == []


def test_a_profile_supplies_credentials(bucket, filled, monkeypatch, tmp_path):
    keys = tmp_path / "credentials"
    keys.write_text(f"[lab]\naws_access_key_id = {s3.KEY}\naws_secret_access_key = {s3.SECRET}\n")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(keys))
    monkeypatch.setenv("AWS_PROFILE", "lab")

    filled.copy(bucket.path)

    assert len(Ledger(bucket.path).rounds()) == 3


def test_a_missing_bucket_is_named_and_not_created(tmp_path):
    absent = Ledger("s3://no-such-bucket/ledger")

    with pytest.raises(LedgerError, match="no such bucket"):
        absent.ingest(scored_round(tmp_path, "r1"))
    with pytest.raises(LedgerError, match="no such bucket"):
        absent.rounds()


def test_an_unreachable_endpoint_is_named(cli, monkeypatch):
    closed = f"http://{s3.HOST}:{s3.free_ports(1)[0]}"
    monkeypatch.setenv("AWS_ENDPOINT_URL", closed)

    done = cli("rounds", "--ledger", "s3://team/ledger")

    assert done.returncode == 1
    assert f"{closed} cannot be reached" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("address", ["s3://", "s3://id:hush@team/a", "s3://team/../a", "gs://team"])
def test_a_malformed_address_is_refused_and_not_repeated(address):
    with pytest.raises(UsageError, match="s3://BUCKET/PREFIX") as caught:
        Ledger(address)
    assert "hush" not in str(caught.value)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "obstore", None)

    with pytest.raises(LedgerError, match=r"\.\[s3\]"):
        Ledger("s3://team/ledger")
