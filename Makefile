PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-client test-browser test-install test-windows lint extension notebooks bench bench-table schemas lock

demo: $(VENV)/.product
	$(BIN)/ctxsim run docs/examples/monorepo.yaml

test: $(VENV)/.tools
	$(BIN)/pytest

# Needs Linux, npm and bubblewrap, and downloads the newest recorded client once.
test-client: $(VENV)/.tools
	$(BIN)/pytest -m client

# Needs Node.js, Chromium and code-server. The test of the Live view also needs what test-client does.
test-browser: $(VENV)/.tools extension
	$(BIN)/pytest -m browser

test-install: $(VENV)/.tools
	$(BIN)/pytest -m install

# Needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
test-windows:
	PYTHON=$(PYTHON) .ci/windows

extension:
	cd extension && npm ci && npm run lint && npm run package

notebooks: $(VENV)/.tools
	$(BIN)/jupyter lab notebooks

bench: $(VENV)/.tools .venv-peers
	$(BIN)/pytest benchmarks -s --benchmark-columns=median,iqr,rounds
	$(BIN)/python -m benchmarks.targets
	$(BIN)/python -m benchmarks.statusline

bench-table: $(VENV)/.tools .venv-peers
	$(BIN)/python -m benchmarks.targets

.venv-peers:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet rules-doctor==0.3.0 agnix==0.59.3 whyrule==0.1.0

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schemas: $(VENV)/.product
	$(BIN)/python -m ctxsim.formats.schemas docs/schemas

# Needs uv.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(COMPILE) -o requirements.lock
	$(COMPILE) --all-extras --group dev -c requirements.lock -o requirements-dev.lock

$(VENV)/.product: pyproject.toml requirements.lock
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) -r requirements.lock
	$(INSTALL) --no-deps -e .
	touch $@

$(VENV)/.tools: $(VENV)/.product requirements-dev.lock
	$(INSTALL) -r requirements-dev.lock
	touch $@
