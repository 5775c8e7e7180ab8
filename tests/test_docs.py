import json
import re
import subprocess
import sys

import jsonschema
import pytest

from tests import reference

DOCS = reference.DOCS
ROOT = DOCS.parent
README = ROOT / "README.md"


def blocks(path, language):
    text = path.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_generated_pages_match_the_code():
    for name, content in reference.pages().items():
        assert (DOCS / name).read_text(encoding="utf-8") == content, f"{name}: run `make docs`"


def test_the_jsonl_example_gives_a_report_for_each_arm(ledger, tmp_path):
    example = tmp_path / "trial.jsonl"
    example.write_text(blocks(DOCS / "events.md", "jsonl")[0], encoding="utf-8")

    summary = ledger.ingest(example)

    assert summary.problems == []
    report = ledger.report("trial").select("arm", "scorer", "mean_score")
    assert report.rows() == [("plain", "check", 0.0), ("planner", "check", 1.0)]


def test_the_jsonl_example_fits_the_published_schema():
    schema = json.loads((DOCS / "events.schema.json").read_text(encoding="utf-8"))

    for line in blocks(DOCS / "events.md", "jsonl")[0].splitlines():
        jsonschema.validate(json.loads(line), schema)


def test_the_python_in_the_readme_runs(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "rounds").symlink_to(ROOT / "data" / "rounds")
    script = "\n".join(blocks(README, "python"))

    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )

    assert done.returncode == 0, done.stderr
    assert "without_tool" in done.stdout


@pytest.mark.parametrize("name", reference.commands())
def test_the_help_of_a_command_has_an_example(name):
    assert re.search(rf"(?s)Examples?:.*roundledger {name}\b", reference.commands()[name].help)


@pytest.mark.parametrize("page", [README, *sorted(DOCS.glob("*.md"))], ids=lambda path: path.name)
def test_relative_links_resolve(page):
    for target in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), target


def test_the_readme_lists_every_page():
    readme = README.read_text(encoding="utf-8")

    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []
