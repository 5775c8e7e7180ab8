"""Hidden-check tasks that need only a shell, written under `tasks` in the current folder."""

from pathlib import Path

SOLVE = "echo right > answer"
CHECK = "grep -q right answer"
METADATA = {
    "name": '"A task"',
    "category": '"debugging"',
    "difficulty": '"easy"',
    "timeout_seconds": "30",
    "max_score": "10",
    "systems": '["any"]',
    "evaluator": '"tests/check.sh"',
}


def task(folder="one", /, check=CHECK, **keys):
    keys = {"id": f'"{folder}"', **METADATA, **keys}
    files = {
        "metadata.toml": "".join(f"{key} = {value}\n" for key, value in keys.items() if value),
        "prompt.md": "Make the answer right.\n",
        "starter/answer": "wrong\n",
        "reference/answer": "right\n",
        "tests/check.sh": check,
    }
    for path, text in files.items():
        Path("tasks", folder, path).parent.mkdir(parents=True, exist_ok=True)
        Path("tasks", folder, path).write_text(text)
    return Path("tasks", folder).resolve()
