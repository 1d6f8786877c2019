# Each target makes .venv if it is missing, and installs again when the dependencies change.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/run.stamp
	$(BIN)/python -m mpbil

# One thread for each worker: the workers already fill the cores.
test: .venv/dev.stamp
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mpbil needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/dev.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	touch $@ .venv/run.stamp
