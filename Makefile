PYTHON ?= python3
# For example: make book PARAMETERS="preset=paper results=runs/paper"
PARAMETERS ?=
# For example: make study SWEEP="--data data --slurm-partition cpu"
SWEEP ?=
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: book study study-left test install lint check-site lock clean

book: install
	.venv/bin/python -m tools.execute_notebooks --copy $(PARAMETERS)
	.venv/bin/jupyter-book build _build/source/book/ --path-output . --all --warningiserror --keep-going --quiet
	@echo "Open _build/html/index.html"

test: install
	.venv/bin/pytest -q -n auto --maxprocesses 8 --dist worksteal
	.venv/bin/pytest -q -n 2 --dist loadscope --nbval --nbval-current-env notebooks/*.ipynb

study: install
	.venv/bin/ssde sweep experiments/study.yaml --out runs --stored results $(SWEEP)

study-left: install
	.venv/bin/ssde sweep experiments/study.yaml --out runs --stored results --left

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14) and "Python 3.11, 3.12 or 3.13 is needed: make PYTHON=python3.11")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint requirements.lock uv
	.venv/bin/uv pip install --compile-bytecode --python .venv --requirements requirements.lock --editable .
	touch $@

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-logo

check-site: install
	.venv/bin/pytest -q -n 2 -m site tests/book/test_site.py

lock:
	.venv/bin/uv pip compile --quiet --universal --python-version 3.11 --extra book --extra brax --extra test \
		--no-header --no-annotate pyproject.toml --output-file requirements.lock

clean:
	rm -rf _build
