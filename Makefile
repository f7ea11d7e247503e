PYTHON ?= python3
# With CONSTRAINTS= a new environment gets the newest libraries that pyproject.toml allows.
CONSTRAINTS ?= constraints.txt
# The dev container has another, since the host's does not run there.
ZECK_VENV ?= .venv

# Inside the conda environment of environment.yml there is nothing to set up. Binder renames it to notebook.
CONDA_WITH_ZECK := $(shell test -x "$$CONDA_PREFIX/bin/zeck" && basename "$$CONDA_PREFIX")
ifneq ($(filter zeck notebook,$(CONDA_WITH_ZECK)),)
BIN := $(CONDA_PREFIX)/bin
else
BIN := $(ZECK_VENV)/bin
READER := $(ZECK_VENV)/.reader
LAB := $(ZECK_VENV)/.lab
DEVELOPER := $(ZECK_VENV)/.developer
endif

# Most of the libraries' files are never imported, so Python compiles each on first use, and must keep the result.
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile $(addprefix --constraint=,$(CONSTRAINTS))
unexport PYTHONDONTWRITEBYTECODE
PYTEST := "$(BIN)/python" -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadgroup

.PHONY: install paper pdf check test test-all lab notebooks lint benchmark pins

paper pdf: $(READER)
	"$(BIN)/zeck" paper --out build $(if $(filter pdf,$@),--pdf)

check: $(READER)
	"$(BIN)/zeck" paper --out build --pdf --check

# With PYTHONDONTWRITEBYTECODE set, zeck run outside make would compile its libraries at every start, so do that now.
# As in pip, a file that does not compile is passed over.
install: $(LAB)
	$(if $(and $(LAB),$(PYTHONDONTWRITEBYTECODE)),$(BIN)/python -W ignore -m compileall -qq -j 0 $(ZECK_VENV)/lib || true)

test: $(DEVELOPER)
	$(PYTEST) -m "not large and not browser"

test-all: $(DEVELOPER)
	ZECK_DRAFT= "$(BIN)/zeck" paper --out build
	ZECK_DRAFT= $(PYTEST)

# So that its terminal has zeck. Jupyter might otherwise start a login shell, which resets the PATH.
lab: $(LAB)
	PATH="$$(cd "$(BIN)" && pwd):$$PATH" "$(BIN)/python" -m jupyterlab --notebook-dir=. \
		--ServerApp.terminado_settings="shell_command=$${SHELL:-sh}" notebooks/0-opening.ipynb

notebooks: $(READER)
	"$(BIN)/python" -m zeck.publisher.refresh $(CHAPTERS)

lint: $(DEVELOPER) node_modules
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache
	npm run --silent lint

benchmark: $(READER)
	"$(BIN)/python" benchmarks/speedups.py

# This needs uv. It keeps each pin that still fits, unless UPGRADE=1.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version=3.11 $(if $(UPGRADE),--upgrade) \
		--no-annotate --custom-compile-command="make pins" --quiet --output-file=constraints.txt

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@

$(ZECK_VENV)/.reader: pyproject.toml $(CONSTRAINTS)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "zeck needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(ZECK_VENV)
	$(PIP_INSTALL) --editable .
	touch $@

$(ZECK_VENV)/.lab: $(ZECK_VENV)/.reader
	$(PIP_INSTALL) --editable '.[lab]'
	touch $@

$(ZECK_VENV)/.developer: $(ZECK_VENV)/.reader
	$(PIP_INSTALL) --editable '.[test]'
	touch $@
