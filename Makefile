PYTHON ?= python3
BIN := .venv/bin
BUILD_INPUTS := pyproject.toml CMakeLists.txt \
  $(shell find native pyacl_gather/_toolkit/emulator_build -type f ! -name '*.pyc')
C_SOURCES := $(shell find native examples tests \
  -name '*.[ch]' -o -name '*.cpp' -o -name '*.asc' -o -name '*.aicpu')

.PHONY: install demo test bench lint format clean

install: .venv/installed

demo: .venv/installed
	$(BIN)/pyacl-gather demo

test: .venv/installed .venv/extra-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile

bench: .venv/installed .venv/extra-bench
	$(BIN)/pyacl-gather bench

lint: .venv/installed .venv/extra-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@echo clang-format
	@$(BIN)/clang-format --dry-run --Werror $(C_SOURCES)

format: .venv/extra-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	@echo clang-format
	@$(BIN)/clang-format -i $(C_SOURCES)

clean:
	rm -rf .venv build dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Editable, so that only a change to the native code needs another build.
.venv/installed: $(BUILD_INPUTS) | $(BIN)/python
	@echo "Building pyacl_gather into .venv; this takes a minute or two."
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

# Installs the packages of one extra without building ours again.
.venv/extra-%: pyproject.toml | .venv/installed
	$(BIN)/python -c "from importlib.metadata import requires; print(*(r.split(';')[0] for r in requires('pyacl_gather') if r.endswith('\"$*\"')), sep='\n')" > $@.txt
	$(BIN)/python -m pip install --quiet --requirement $@.txt
	@touch $@
