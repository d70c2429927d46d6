PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo app test lint check

demo: .venv/installed
	$(BIN)/aspectlens analyze examples/made-up-reviews.csv -o opinions.xlsx \
		--topics retail --by product --report report.html

app: .venv/installed-server
	$(BIN)/aspectlens app

test: .venv/installed-dev
	$(BIN)/pytest

# Type-checking the trainer needs PyTorch: see docs/development.md.
lint: .venv/installed-dev
	$(MAKE) check

check:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-server: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[server]"
	touch $@ .venv/installed

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed .venv/installed-server
