PYTHON ?= python3
INSTALL ?= .venv/bin/pip install
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run quick test test-slow test-embeddings test-lowest lint

run: .venv/.installed
	.venv/bin/snakemake --cores all

quick: .venv/.installed
	.venv/bin/snakemake --cores all --configfile config/quick.yaml

test: .venv/.installed-dev
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not slow"

# Further whole runs of the workflow, for which CI has no time. Run them after changing a rule.
test-slow: .venv/.installed-dev
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m slow

test-embeddings: .venv/.installed-embeddings
	.venv/bin/pytest --numprocesses 2 --dist loadfile tests/embeddings/*.py

test-lowest: .venv/.installed-dev
	.venv/bin/pytest tests/lowest/*.py

lint: .venv/.installed-dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/snakefmt --check Snakefile workflow
	.venv/bin/snakemake --lint

.venv/bin/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | .venv/bin/pip
	.venv/bin/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | .venv/bin/pip
	$(INSTALL) --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@ .venv/.installed

# transformers is the tests' oracle.
.venv/.installed-embeddings: .venv/.installed-dev
	.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[embeddings]" transformers
	touch $@
