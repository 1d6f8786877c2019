# Each target makes .venv if it is missing, and installs again when the dependencies change.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/run.stamp
	$(BIN)/python -m mpbil

# One thread for each worker: the workers already fill the cores.
test: .venv/dev.stamp
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/dev.stamp .venv/stubs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONPATH=.venv/stubs $(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "mpbil needs Python 3.15 or newer: try make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/dev.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	touch $@ .venv/run.stamp

# scipy-stubs holds numpy below the users' release, so only mypy sees it. That numpy's own stubs
# are also many times quicker to check against.
.venv/stubs: | $(BIN)/pip
	$(BIN)/pip install --no-compile --no-warn-conflicts --target $@ "scipy-stubs>=1.18.1.1"
