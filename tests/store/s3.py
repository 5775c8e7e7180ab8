"""A real S3-compatible server on loopback: SeaweedFS if it is installed, else moto."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from importlib.util import find_spec

HOST = "127.0.0.1"
BUCKET = "team"
KEY, SECRET = "dummy-key-id", "dummy-secret-key"
WEED = os.environ.get("ROUNDLEDGER_WEED") or shutil.which("weed")


def why_unavailable():
    if not (find_spec("obstore") and find_spec("fsspec")):
        return "object storage needs the extra s3"
    if not (WEED or find_spec("moto")):
        return "no S3 server: put SeaweedFS's `weed` on PATH, or install the extra s3-test"
    return None


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def variables(port):
    """All that a client is told. Whatever else starts with AWS_ should be unset."""
    return {
        "AWS_ENDPOINT_URL": f"http://{HOST}:{port}",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_CONFIG_FILE": os.devnull,
        "NO_PROXY": HOST,
        "no_proxy": HOST,
    }


@contextmanager
def server(folder):
    """Yields the port of a server that has the empty bucket BUCKET."""
    port, *others = free_ports(8)
    moto = [sys.executable, "-m", "moto.server", "-H", HOST, "-p", str(port)]
    command = seaweed(folder, port, others) if WEED else moto
    environment = {"HOME": str(folder), "AWS_EC2_METADATA_DISABLED": "true"}
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            for _ in range(600):
                if process.poll() is not None:
                    break
                with suppress(OSError):
                    if make_bucket(port):
                        break
                time.sleep(0.1)
            assert put(port, f"/{BUCKET}/ready", b"yes") == 200, (folder / "log").read_text()
            yield port
        finally:
            process.kill()


def seaweed(folder, port, others):
    keys = [{"accessKey": KEY, "secretKey": SECRET}]
    identities = [
        {"name": "operator", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]},
        {"name": "anonymous", "actions": ["Admin"]},  # Makes the bucket, with no signing code here.
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    ports = [
        f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")
    ]
    flags = dict(zip([*ports, "s3.port.grpc"], others, strict=True)) | {
        "ip": HOST,
        "ip.bind": HOST,
        "dir": folder,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 256,
        "volume.max": 32,
        "filer": "true",
        "filer.localSocket": "filer.sock",
        "s3": "true",
        "s3.ip.bind": HOST,
        "s3.port": port,
        "s3.port.iceberg": 0,
        "s3.localSocket": "s3.sock",
        "s3.config": "s3.json",
    }
    return [WEED, "server", *(f"-{flag}={value}" for flag, value in flags.items())]


def make_bucket(port):
    return put(port, f"/{BUCKET}", b"") in (200, 409)


def put(port, path, body):
    connection = HTTPConnection(HOST, port, timeout=60)
    try:
        connection.request("PUT", path, body)
        return connection.getresponse().status
    finally:
        connection.close()
