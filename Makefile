PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test

run: .venv/installed
	mkdir -p demo
	cd demo && ../$(BIN)/morphdsl compile ru.morph && ../$(BIN)/fitter run

test: .venv/installed
	$(BIN)/pytest

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
