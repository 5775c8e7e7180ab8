PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs pins

demo: .venv/installed
	$(BIN)/roundledger demo

test: .venv/installed
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 0 queries ingest
	$(BIN)/lint-imports

# Rewrites the pages of docs/ that are generated from the code.
docs: .venv/installed
	$(BIN)/python -m tests.reference

pins: .venv/installed
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
