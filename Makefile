PYTHON ?= python3
BIN := .venv/bin

.PHONY: run ui test

run: .venv/installed
	mkdir -p demo
	cd demo && ../$(BIN)/morphdsl compile ru.morph && ../$(BIN)/fitter run

ui: .venv/installed
	$(BIN)/pip install --quiet --editable '.[ui]'
	mkdir -p demo
	cd demo && ../$(BIN)/fitter ui en.morph

test: .venv/installed
	$(BIN)/pytest

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
