# Needs Python 3.11 or newer, make and a C compiler. uv is installed under .uv if it is missing.
PYTHON ?= python3
UV := $(shell command -v uv || echo .uv/bin/uv)
RUN := $(UV) run --no-sync
# Tests and builds start hundreds of processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book test test-release lint env clean

book: env
	$(RUN) bookkit build

test: env
	$(RUN) pytest --nbval -n auto --maxprocesses 4 --dist loadscope --no-loadscope-reorder

test-release: env
	$(RUN) pytest -m release tests/test_release.py

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) deptry bookkit

env: $(UV)
	$(UV) sync --locked --inexact

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet uv

clean:
	rm -rf _build
