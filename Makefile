ifeq ($(OS),Windows_NT)
PYTHON ?= py -3
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

.PHONY: demo desk test browser bench

demo: .venv/installed
	$(BIN)/wolftally count examples/harrowmere/game.toml --day 1
	$(BIN)/wolftally count examples/harrowmere/game.toml --day 2 --gm
	$(BIN)/wolftally count examples/harrowmere/game.toml --format bbcode

desk: .venv/installed
	$(BIN)/python examples/desk.py

test: .venv/installed-dev browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

# The browser tests use the system's Chromium or Chrome. This installs one where it can.
browser: .venv/installed-dev
	$(BIN)/python tests/support/chromium.py

bench: .venv/installed
	$(BIN)/python benchmarks/run.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -c "open('$@', 'w')"

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(BIN)/python -c "open('$@', 'w')"
