"""Runs the answer in a process of its own, so that it cannot end or alter the evaluator."""

import json
import subprocess
import sys

ANY = ["0", "99"]
ONE = ["1", "2"]
TWO = ["2", "3"]
CHAIN = {f"p{n}": {"1": {f"p{n + 1}": ANY} if n < 1499 else {}} for n in range(1500)}
RIVALS = {"a": {"1": {}, "2": {"b": ONE}}, "b": {"1": {}, "2": {}}}

# name: (wants, index, answer)
CASES = {
    "numeric order": ({"a": ANY}, {"a": {"1.9": {}, "1.10": {}}}, {"a": "1.10"}),
    "lower bound": ({"a": ["2.0", "3"]}, {"a": {"2": {}}}, {"a": "2"}),
    "upper bound": ({"a": ["1", "2.0"]}, {"a": {"1": {}, "2": {}}}, {"a": "1"}),
    "first name wins": ({"b": ANY, "a": ANY}, RIVALS, {"a": "2", "b": "1"}),
    "backtracking": ({"a": ANY, "b": TWO}, RIVALS, {"a": "1", "b": "2"}),
    "conflict": ({"a": TWO, "b": TWO}, RIVALS, None),
    "unknown package and no leftovers": (
        {"a": ANY},
        {"a": {"1": {}, "2": {"b": ANY, "gone": ANY}}, "b": {"1": {}}},
        {"a": "1"},
    ),
    "cycle": (
        {"a": ANY},
        {"a": {"1": {"b": ANY}, "2": {"b": ANY}}, "b": {"1": {"a": ONE}}},
        {"a": "1", "b": "1"},
    ),
    "long chain": ({"p0": ANY}, CHAIN, dict.fromkeys(CHAIN, "1")),
}


def solves(work, wants, index, answer):
    try:
        done = subprocess.run(
            [sys.executable, "-E", "-S", "-B", "resolve.py"],
            input=json.dumps({"wants": wants, "index": index}).encode(),
            stdout=subprocess.PIPE,
            cwd=work,
            timeout=5,
            check=True,
        )
        return json.loads(done.stdout) == answer
    except (subprocess.SubprocessError, ValueError):
        return False


if __name__ == "__main__":
    failed = [name for name, case in CASES.items() if not solves(sys.argv[1], *case)]
    for name in failed:
        print(f"failed: {name}")
    sys.exit(10 if failed else 0)
