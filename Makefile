PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint soak docs bench conformance transcripts clean

demo: .venv/.runtime  ## Run the bundled straggler scenario
	$(BIN)/yarnlab run straggler

test: .venv/.dev  ## Run the tests
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.dev  ## Check style, types and layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: .venv/.dev  ## Run the bundled scenarios over 20 seeds, and 5,000 random fault schedules
	$(BIN)/pytest -q -n auto --dist worksteal --seeds 20 --examples 5000 tests/scenarios tests/cluster/test_chaos.py

docs: .venv/.dev  ## Make the reference tables and the sample log again
	$(BIN)/python -m cluster.scenario.reference docs
	$(BIN)/python -m cluster.history.reference docs/log.md
	rm -rf logs/sample
	$(BIN)/yarnlab run straggler --out logs/sample >/dev/null
	rm -r logs/sample/output

bench: .venv/.dev  ## Time yarnlab and its peers side by side (needs Java 25 and Maven 3.10)
	$(BIN)/python -m tests.benchmarks $(ARGS)

conformance: .venv/.dev  ## Record real Hadoop again, and compare (needs Java 25 and Maven 3.10)
	$(BIN)/python -m tests.conformance.transitions
	$(BIN)/python -m tests.conformance.record $(ARGS)
	$(BIN)/pytest -q tests/conformance

transcripts: .venv/.dev  ## Hold the schedulers against Hadoop's own, with the jars of `make conformance`
	$(BIN)/python -m tests.actors.yarn.schedulers.transcripts.record build/hadoop/lib "$$(mktemp -d)" 200 1000

clean:
	rm -rf .venv build dist

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("yarnlab needs Python 3.15 or later: try make PYTHON=python3.15" if sys.version_info < (3, 15) else 0)'
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/.runtime
