# Each target sets up what it needs in .venv. PYTHON picks the interpreter: 3.11 to 3.14.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint benchmarks book weights

demo: .venv/.has-plot
	$(BIN)/python examples/textbook_table.py
	@echo
	$(BIN)/matrixgames tokens play --first engine --second engine

test: .venv/.has-dev
	$(BIN)/python -m pytest -n auto

test-slow: .venv/.has-dev
	$(BIN)/python -m pytest -m slow

lint: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: .venv/.has-bench
	$(BIN)/python -m benchmarks

book: .venv/.has-plot
	$(BIN)/python -m tools.build_book

weights: .venv/.has-plot
	$(BIN)/python -m tools.training ordering
	$(BIN)/python -m tools.training evaluation
	$(BIN)/python -m tools.training closing

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
