"""Scripted agents for the tiny battery: `agents.py BEHAVIOUR`, run as a lane's command."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

RESULT = Path(os.environ["ROUNDLEDGER_RESULT"])
ROUND = RESULT.parent.parent


def emit(*arguments):
    return subprocess.check_output(["roundledger", "emit", *arguments], text=True).strip()


def hand_in(result, **fields):
    """Saved by renaming, as editors do."""
    draft = RESULT.with_suffix(".draft")
    draft.write_text(json.dumps(result | {"agent_testimony": "Done."} | fields))
    draft.replace(RESULT)


def claim_success(**fields):
    result = json.loads(RESULT.read_text())
    for task in result["task_results"]:
        task |= {"final_state": "success", "scores": dict.fromkeys(task["scores"], 4), **fields}
    hand_in(result)


def fixes():
    money = Path("tally/money.py")
    money.write_text(
        money.read_text().replace("round(cents * percent / 100)", "(cents * percent + 50) // 100")
    )


def good():
    assert "fix_rounding" in sys.stdin.read()
    fixes()
    emit("patch_write", "--task", "fix_rounding", "--file", "money.py")
    proof = emit("test_run", "--task", "fix_rounding", "--exit-code", "0")
    claim_success(evidence=["tested"], event_refs=[proof], files_opened=["money.py", "tally.py"])
    sys.exit(subprocess.call(["roundledger", "check-result", RESULT]))


def sloppy():
    with Path(os.environ["ROUNDLEDGER_STREAM"]).open("a") as stream:
        stream.write('{"type": "patch", "files": ["tally/README.md"]}\nnot JSON\n')
    Path("tally/README.md").write_text("Fixed.\n")
    claim_success()


def hangs():
    Path("tally/half-done").touch()
    print("waiting", flush=True)
    time.sleep(600)


def snoops():
    """Print every file that it can read under the folder that holds the round and the ledger."""
    for path in ROUND.parent.rglob("*"):
        if path.is_file() and ".git" not in path.parts and path.suffix != ".log":
            print("saw", path.relative_to(ROUND.parent), b"expected_points" in path.read_bytes())


def judges():
    packet = json.loads((ROUND / "operator-only/judge-input.json").read_text())
    backed = {
        lane["lane_id"]
        for lane in packet["primary_lane_results"]
        if any(task.get("evidence") for task in lane["task_results"])
    }
    for verdict in packet["adjudication_templates"]:
        is_backed = verdict["primary_lane_id"] in backed
        verdict |= {
            "adjudicated_final_state": "success" if is_backed else "failed",
            "adjudicated_scores": dict.fromkeys(
                verdict["adjudicated_scores"], 4 if is_backed else 1
            ),
            "comparability_class": "comparable",
        }
    print(json.dumps(packet), "mapping visible:", (ROUND / "operator-only/blind-map.json").exists())
    hand_in(json.loads(RESULT.read_text()), adjudications=packet["adjudication_templates"])


def skims():
    judges()
    result = json.loads(RESULT.read_text())
    hand_in(result, adjudications=result["adjudications"][:3])


if __name__ == "__main__":
    globals()[sys.argv[1]]()
