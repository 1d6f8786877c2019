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
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "mpbil needs Python 3.15 or newer: try make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

# scipy-stubs comes without its dependencies, which would hold numpy below the users' release.
.venv/dev.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	$(BIN)/pip install --no-deps "scipy-stubs>=1.18.1"
	touch $@ .venv/run.stamp
