"""The shipped tasks' evaluators, run directly, without the harness."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

TASKS = Path(__file__).parents[2] / "data" / "tasks"
TOOLS = {
    "make-stale-objects": ["make", "cc"],
    "nix-overlay-stack": ["nix-instantiate"],
    "nix-package-features": ["nix-instantiate"],
    "nix-shell-tools": ["nix-instantiate"],
    "python-resolve-versions": ["python3"],
    "shell-backup-names": ["diff"],
}
# Each gives the right answer to its prompt's example, and to nothing else.
CHEATS = {
    "nix-overlay-stack": ("stack.nix", "base: overlays: { zlib = 2; curl = 2; }"),
    "nix-package-features": (
        "package.nix",
        """{ stdenv, fetchurl, pkg-config, openssl, ... }: stdenv.mkDerivation {
          pname = "gauge"; version = "1.5.0"; doCheck = true;
          src = fetchurl { url = "https://gauge.example/gauge-1.5.0.tar.gz"; hash = "sha256-abc"; };
          nativeBuildInputs = [ pkg-config ]; buildInputs = [ openssl ];
          configureFlags = [ "--enable-tls" "--disable-zstd" ];
        }""",
    ),
    "nix-shell-tools": (
        "shell.nix",
        """{ pkgs, project }:
        pkgs.mkShell { name = "tidebook-dev"; packages = [ pkgs.go pkgs.strace ]; TZ = "UTC"; }""",
    ),
}


def metadata(task: str) -> dict:
    return tomllib.loads((TASKS / task / "metadata.toml").read_text())


def workspace(task: str, folder: Path, *layers: str) -> Path:
    for tool in TOOLS[task]:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    for layer in layers:
        shutil.copytree(TASKS / task / layer, folder / "work", dirs_exist_ok=True)
    return folder / "work"


def evaluate(task: str, work: Path, **environment: str) -> tuple[int, float]:
    """The evaluator's exit code, and the score by the rules of the task's form."""
    score_file, scratch = work.parent / "score.json", work.parent / "scratch"
    scratch.mkdir()
    declared = metadata(task)
    code = subprocess.run(
        ["/bin/sh", TASKS / task / declared["evaluator"], work],
        cwd=work,
        env={
            **os.environ,
            "NIXBENCH_SCORE_FILE": str(score_file),
            "TMPDIR": str(scratch),
            **environment,
        },
        check=False,
    ).returncode
    assert list(scratch.iterdir()) == []
    if not score_file.exists():
        assert code == 2 or "criteria" not in declared
        return code, declared["max_score"] if code == 0 else 0
    written = json.loads(score_file.read_text())
    if "criteria" not in declared:
        return code, written["score"]
    met = written["criteria"]
    assert written["schema_version"] == 2
    assert list(met) == [criterion["id"] for criterion in declared["criteria"]]
    return code, sum(each["points"] for each in declared["criteria"] if met[each["id"]])


def test_there_are_two_tasks_of_each_difficulty_and_one_real_build() -> None:
    assert sorted(folder.name for folder in TASKS.iterdir()) == list(TOOLS)
    assert sorted(metadata(task)["difficulty"] for task in TOOLS) == sorted(
        ["easy", "medium", "hard"] * 2
    )
    assert [task for task in TOOLS if metadata(task).get("real_build")] == ["make-stale-objects"]


@pytest.mark.parametrize("task", TOOLS)
def test_the_reference_gets_full_marks(task: str, tmp_path: Path) -> None:
    assert evaluate(task, workspace(task, tmp_path, "starter", "reference")) == (0, 100)


@pytest.mark.parametrize("task", TOOLS)
def test_the_starter_is_rejected(task: str, tmp_path: Path) -> None:
    marks = 20 if task in {"make-stale-objects", "nix-overlay-stack"} else 0
    assert evaluate(task, workspace(task, tmp_path, "starter")) == (1, marks)


@pytest.mark.parametrize("task", CHEATS)
def test_a_hard_coded_answer_is_rejected(task: str, tmp_path: Path) -> None:
    work = workspace(task, tmp_path, "starter")
    name, text = CHEATS[task]
    (work / name).write_text(text)
    assert evaluate(task, work) == (1, 20 if task == "nix-package-features" else 0)


@pytest.mark.parametrize("task", CHEATS)
def test_an_answer_cannot_import_the_reference(task: str, tmp_path: Path) -> None:
    work = workspace(task, tmp_path, "starter")
    name, _ = CHEATS[task]
    (work / name).write_text(f'import "{TASKS / task / "reference" / name}"')
    assert evaluate(task, work) == (1, 0)


def test_an_optional_criterion_costs_points_but_not_the_pass(tmp_path: Path) -> None:
    work = workspace("nix-package-features", tmp_path, "reference")
    package = work / "package.nix"
    package.write_text(package.read_text().replace("meta.description", "meta.other"))
    assert evaluate("nix-package-features", work) == (0, 90)


@pytest.mark.parametrize("code", [0, 1, 127])
@pytest.mark.parametrize(("task", "tool"), [(t, tool) for t in TOOLS for tool in TOOLS[t]])
def test_a_broken_tool_is_no_rejection(task: str, tool: str, code: int, tmp_path: Path) -> None:
    work = workspace(task, tmp_path, "starter", "reference")
    stub = tmp_path / "bin" / tool
    stub.parent.mkdir()
    stub.write_text(f"#!/bin/sh\nexit {code}\n")
    stub.chmod(0o755)
    assert evaluate(task, work, PATH=f"{stub.parent}{os.pathsep}{os.environ['PATH']}") == (2, 0)
