PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs pins bench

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

# Prints ratios measured in one run. PARTS picks some; see tests/benchmarks.
bench: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python -m tests.benchmarks $(PARTS)

# Rewrites the pages of docs/ that are generated from the code.
docs: .venv/installed
	$(BIN)/python -m tests.reference

pins: .venv/installed
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
