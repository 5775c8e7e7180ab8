"""Run a command beside the scripted model, in a network namespace with only loopback."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from tests.harness.clis.model import Model, serving
from tests.harness.clis.tiny import Tiny

ROOT = Path(__file__).parents[3]
NAMESPACE = (
    *("bwrap", "--dev-bind", "/", "/", "--unshare-net"),
    *("--unshare-pid", "--proc", "/proc", "--die-with-parent"),
)


def is_available():
    """The lanes' sandboxes must work inside it."""
    try:
        return not subprocess.run([*NAMESPACE, *NAMESPACE, "true"], capture_output=True).returncode
    except FileNotFoundError:
        return False


def run(command, home, **variables):
    """The finished process and the exchanges. Of our own variables it gets only PATH."""
    record = home.with_name("exchanges.pickle")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [*NAMESPACE, sys.executable, "-m", __spec__.name, record, *map(str, command)],
        cwd=home,
        env={"PATH": path, "HOME": str(home), "PYTHONPATH": str(ROOT), "LANG": "C.UTF-8"}
        | variables,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert record.exists(), done.stderr
    return done, pickle.loads(record.read_bytes())


def main(record, *command):
    with serving(Model(Tiny())) as model:
        status = subprocess.call(command, env=model.environment | dict(os.environ))
    Path(record).write_bytes(pickle.dumps(model.exchanges))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
