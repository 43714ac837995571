# Each target sets up .venv by itself. See tools/setup.sh.
SHELL := bash
RUN := source tools/env.sh &&
SETUP := .python-version tools/setup.sh setup.py $(wildcard launch/*.py config/* scripts/*)

.PHONY: demo test lint docs freeze clean

demo: .venv/ready-for-demo
	$(RUN) python -m tools.demo

test: .venv/ready-for-test
	$(RUN) python -m pytest $(ARGS)

lint: .venv/ready-for-test
	$(RUN) ruff check . && mypy

docs: .venv/ready-for-demo
	$(RUN) python -m tools.parameter_reference >docs/parameters.md

freeze: .venv/ready-for-test
	$(RUN) PYTHONPATH=.:test python test/test_frozen.py

clean:
	rm -rf .venv .venv-*

.venv/ready-for-%: $(SETUP)
	tools/setup.sh $*
	@touch $@ .venv/ready-for-demo
