PYTHON ?= python3
ARGS ?= model=rf_allfeat
# Each worker loads torch, spaCy and MLflow, so more than four gain little.
PYTEST = .venv/bin/python -m pytest -n auto --maxprocesses 4
BIOME = packaging/editor/node_modules/.bin/biome

.PHONY: run test test-quick lint install

run: install
	.venv/bin/python -m stage_lab $(ARGS)

test: .venv/installed-dev
	$(PYTEST)

test-quick: .venv/installed-dev
	$(PYTEST) -m "not slow"

lint: .venv/installed-dev $(BIOME)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache
	$(BIOME) ci --error-on-warnings

install: .venv/installed

$(BIOME): packaging/editor/package-lock.json
	cd packaging/editor && npm ci --silent --ignore-scripts
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet "pip>=25.1"
	.venv/bin/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	.venv/bin/python -m pip install --quiet --editable ".[benepar,amr]" --group dev
	touch $@
