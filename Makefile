PYTHON ?= python3
BIN := .venv/bin
DOCS_VENV := build/docs-venv
TORCH_VENV := build/torch-venv
COMPILE_STEP := $(addprefix pyacl_gather/,_ascendc _toolchain/emulator _toolchain/options.py _text.py)
BUILD_INPUTS := pyproject.toml CMakeLists.txt pyacl_gather/_toolkit/chip_table.py \
  $(shell find cmake native $(COMPILE_STEP) -type f ! -name '*.pyc')
SELFTEST_SOURCES := pyacl_gather/_selftest/sources
C_SOURCES := $(shell find native examples tests docs $(SELFTEST_SOURCES) \
  -name '*.[ch]' -o -name '*.cpp' -o -name '*.asc' -o -name '*.aicpu')

# The programs of the extras, such as cmake, for the scripts in .ci.
WITH_TOOLS := PATH="$(CURDIR)/$(BIN):$$PATH"
# pip and build work in a new temporary folder each time, which ccache must see through.
IN_TEMPORARY := CCACHE_BASEDIR="$${TMPDIR:-/tmp}"
SNAPSHOT := git --git-dir=build/snapshot.git --work-tree=. -c user.name=make -c user.email=
IN_PARALLEL := --numprocesses auto --maxprocesses 8 --dist loadfile
KERNELS = $(shell find native/kernels examples $(SELFTEST_SOURCES) -name '*.asc' -o -name '*.aicpu')
# Those with neither SIMT nor vector functions, which dav-2201 lacks.
PORTABLE_KERNELS = $(shell grep -LE 'simt_api/|threadIdx|_vf__' $(KERNELS))

.PHONY: install demo testable test test-checked bench lint docs format clean dist test-wheel test-git test-aarch64
.PHONY: test-slow test-dialect test-projects test-2201 test-8.1 test-fake-cann test-torch selftest
.PHONY: calibrate soak mutants sanitize sanitize-address sanitize-thread

install: .venv/installed

demo: .venv/installed
	$(BIN)/pyacl-gather demo

# Hundreds of child processes import this code, and PYTHONDONTWRITEBYTECODE may be set.
testable: .venv/installed .venv/extra-test
	@$(BIN)/python -m compileall -q pyacl_gather tests

# The tests of the kernel language and of operator projects take minutes, and choose their own chips.
DIALECT := tests/dialect tests/instructions tests/lint
WITHOUT_DIALECT := $(addprefix --ignore ,$(DIALECT) tests/projects tests/pytorch)

test: testable
	$(BIN)/pytest $(IN_PARALLEL) $(WITHOUT_DIALECT) -m "not slow"

test-slow: testable
	$(BIN)/pytest $(IN_PARALLEL) $(WITHOUT_DIALECT) -m slow

test-dialect: testable
	$(BIN)/pytest $(IN_PARALLEL) $(DIALECT)

test-projects: testable
	$(BIN)/pytest $(IN_PARALLEL) tests/projects

test-2201: testable
	PYACL_GATHER_SOC=Ascend910B1 $(BIN)/pytest $(IN_PARALLEL) $(WITHOUT_DIALECT)

# A release changes neither the checker nor how kernels are built.
test-8.1: testable
	PYACL_GATHER_RELEASE=8.1 $(BIN)/pytest $(IN_PARALLEL) $(WITHOUT_DIALECT) \
	  $(addprefix --ignore tests/,checker cmake compiler)

test-fake-cann: testable
	$(BIN)/python tests/on_fake_cann.py -m pytest $(IN_PARALLEL) $(WITHOUT_DIALECT)

# TORCH_TESTS takes other arguments for pytest.
TORCH_TESTS ?= $(IN_PARALLEL) tests/pytorch
test-torch: testable $(TORCH_VENV)/installed
	export PYACL_GATHER_CACHE="$(CURDIR)/build/kernels" $(WITH_TOOLS) \
	  && eval "$$($(TORCH_VENV)/bin/python -m pyacl_gather env)" \
	  && $(TORCH_VENV)/bin/python -m pytest $(TORCH_TESTS)

# The fake CANN forwards to the emulator, so every probe must finish, and none may differ.
selftest: testable
	mkdir -p build
	PYACL_GATHER_CACHE="$(CURDIR)/build/kernels" \
	  $(BIN)/python tests/on_fake_cann.py -m pyacl_gather selftest -o build/selftest.json
	grep -q '"differences": \[\]' build/selftest.json
	! grep -E '"status": "(failed|crashed|timed out)"' build/selftest.json

test-checked: testable
	.ci/test-checked $(BIN)/python

soak: .venv/installed .venv/extra-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 -m soak tests/robustness -o faulthandler_timeout=600

# Measures the checker. MUTANTS takes options, such as --help.
mutants: testable
	PYTHONPATH=tests $(BIN)/python -m mutation $(MUTANTS)

# Fits the profiler's costs to published times, and measures its errors.
TIMES ?= ../shared/cases/npu_times.json
calibrate: testable
	PYTHONPATH=tests $(BIN)/python -m calibration $(TIMES)

sanitize: sanitize-address sanitize-thread

sanitize-address sanitize-thread: sanitize-%: .venv/extra-test .venv/extra-dev
	$(WITH_TOOLS) .ci/sanitize "$(CURDIR)/$(BIN)/python" $*

bench: .venv/installed .venv/extra-bench
	$(BIN)/pyacl-gather bench

lint: .venv/installed .venv/extra-dev .venv/extra-lint build/instructions.md
	diff build/instructions.md $(INSTRUCTION_PAGE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@echo clang-format
	@$(BIN)/clang-format --dry-run --Werror $(C_SOURCES)
	$(BIN)/pyacl-gather lint --npu-arch=dav-3510 $(KERNELS)
	$(BIN)/pyacl-gather lint --npu-arch=dav-2201 $(PORTABLE_KERNELS) $(SELFTEST_SOURCES)/project

docs: $(DOCS_VENV)/installed
	$(DOCS_VENV)/bin/mkdocs build

INSTRUCTION_PAGE := docs/reference/dialect/instructions.md

build/instructions.md: docs/_site/instruction_table.cpp $(shell find native/include/pyacl -name '*.h')
	@mkdir -p build
	$(CXX) -std=c++17 -Wall -Wextra -Werror -Inative/include $< -o build/instruction_table
	build/instruction_table > $@

format: .venv/extra-dev build/instructions.md
	cp build/instructions.md $(INSTRUCTION_PAGE)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	@echo clang-format
	@$(BIN)/clang-format -i $(C_SOURCES)

# Without arguments, build makes the wheel from the sdist.
dist: .venv/extra-dev
	rm -rf dist
	$(IN_TEMPORARY) $(BIN)/python -m build

test-wheel: dist .venv/extra-test
	$(WITH_TOOLS) .ci/test-install 3.10 "$(CURDIR)"/dist/*-abi3-*.whl "numpy==1.26.*"
	$(WITH_TOOLS) .ci/test-install 3.13 "$(CURDIR)"/dist/*-abi3-*.whl "numpy==2.*"

# A repository of the files as they are now, committed or not.
test-git: .venv/extra-test
	rm -rf build/snapshot.git
	git -c init.defaultBranch=main init --quiet --bare build/snapshot.git
	$(SNAPSHOT) add --all
	$(SNAPSHOT) commit --quiet --no-gpg-sign --message snapshot
	$(WITH_TOOLS) $(IN_TEMPORARY) .ci/test-install 3 "git+file://$(CURDIR)/build/snapshot.git"

test-aarch64: .venv/extra-test .venv/extra-dev
	$(WITH_TOOLS) .ci/test-aarch64 "$(CURDIR)/$(BIN)/python"

clean:
	rm -rf .venv build dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Editable, so that only a change to the native code needs another build.
.venv/installed: $(BUILD_INPUTS) | $(BIN)/python
	@echo "Building pyacl_gather into .venv; this takes a minute or two."
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

# The site reads only the sources, so its tools go into an environment without our package.
$(DOCS_VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(DOCS_VENV)
	sed -n '/^docs = \[/,/^]/s/^ *"\(.*\)",$$/\1/p' pyproject.toml > $@.txt
	$(DOCS_VENV)/bin/python -m pip install --quiet --requirement $@.txt
	@touch $@

# It has torch and torch_npu, and finds all else in .venv, our package too.
$(TORCH_VENV)/installed: tests/pytorch/requirements.txt | .venv/installed
	$(BIN)/python -m venv $(TORCH_VENV)
	$(TORCH_VENV)/bin/python -m pip install --quiet --requirement $<
	$(BIN)/python -c "import site; print(f'import site; site.addsitedir({site.getsitepackages()[0]!r})')" \
	  > "$$(echo $(TORCH_VENV)/lib/python*/site-packages)/outer.pth"
	@touch $@

# Installs the packages of one extra without building ours again.
.venv/extra-%: pyproject.toml | .venv/installed
	$(BIN)/python -c "from importlib.metadata import requires; print(*(r.split(';')[0] for r in requires('pyacl_gather') if r.endswith('\"$*\"')), sep='\n')" > $@.txt
	$(BIN)/python -m pip install --quiet --requirement $@.txt
	@touch $@
