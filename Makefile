PYTHON ?= python3
BIN := .venv/bin
COMPILED := pyproject.toml setup.py $(shell find src -name '*.pyx' -o -name '*.pxi')

.PHONY: demo test lint benchmark ratings clean

demo: .venv/.installed
	$(BIN)/scoreline simulate world-cup-2026

test: .venv/.test
	$(BIN)/pytest -q

lint: .venv/.lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/cython-lint src
	$(BIN)/mypy

benchmark: .venv/.test
	$(BIN)/pytest -q benchmarks

ratings: .venv/.installed
	$(if $(RESULTS),,$(error name a file of results: make ratings RESULTS=results.csv))
	$(BIN)/python data/refit.py "$(RESULTS)"

clean:
	rm -rf .venv build dist src/*.egg-info
	find src -name '*.so' -delete

.venv/.installed: $(COMPILED)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/.%: .venv/.installed
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
