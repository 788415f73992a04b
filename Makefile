# Each target sets up what it needs: Debian packages that are missing, and tools in .venv.
#
#   make               build the library, and install it in .venv as an editable package
#   make demo          run the main job in Octave: on the GPU, or on the CPU if there is none
#   make test          build with warnings as errors, lint, and test every feature once
#   make test-all      also test the other builds, Julia, Octave 10 and old versions of OpenBLAS,
#                      repeat what `make test` samples, and fuzz for long. It needs micromamba
#   make test-install  only install each package, and from source, and try them. It needs micromamba
#   make dist          write the packages of a release to dist/, and check them. It needs micromamba
#   make lint          run the linters and the type checker
#   make format        reformat Python, C, C++ and CUDA
#   make generate      rewrite the committed files that come from the routine table
#   make clean         remove what was built, but keep .venv

export PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -W ignore -m pip --disable-pip-version-check install --quiet
SOURCE_DIRS := $(wildcard cuda_src examples matlab_examples mex pyblasgpu/_bench tests)
C_FILES = $(shell find $(SOURCE_DIRS) -type f -regextype egrep -regex '.*\.(c|h|cpp|hpp|cu|cuh)')
# Some tests need the GPU to themselves, so a machine that has one runs them one at a time.
TEST_WORKERS ?= $(if $(wildcard /dev/nvidiactl),0,2)
# Where there is no CUDA toolkit, the tests compile with the one that pip fetched for the build.
PIP_CUDA = $$(echo $(abspath $(VENV))/lib/python3*/site-packages/nvidia/cu13)
# The workers share the cores, so OpenBLAS's idle threads must not spin on them.
PYTEST = OPENBLAS_THREAD_TIMEOUT=12 PATH="$(abspath $(BIN)):$$PATH:$(PIP_CUDA)/bin" \
	LIBRARY_PATH="$${LIBRARY_PATH:+$$LIBRARY_PATH:}$(PIP_CUDA)/lib" \
	$(BIN)/python -m pytest -n $(TEST_WORKERS) --durations 15
BY_FOLDER := --dist loadgroup --no-loadscope-reorder

.PHONY: build demo dist test test-all test-install test-tools conda-tools lint format generate mex \
	octave clean
.NOTPARALLEL:

# The build tools stay in .venv, so that a rebuild compiles only what changed.
build: $(VENV)/has-build-tools
	@scripts/install-missing g++
	@echo "Building blasgpu. The first time takes a few minutes."
	$(PIP) --no-build-isolation --editable .

demo: mex
	octave --no-gui --quiet --no-init-file --path build/mex matlab_examples/sgemm_demo.m

dist: $(VENV)/has-build-tools $(VENV)/has-dist-tools
	@scripts/install-from-conda manylinux
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -B -m release $(VENV)/manylinux

test test-all: export BLASGPU_WERROR = ON
test: build test-tools lint
	$(PYTEST) $(BY_FOLDER) --tier=first

# Each scale takes one surface's fuzzing to 100,000 calls. The first is for C.
test-all: conda-tools build test-tools lint
	BLASGPU_TEST_SCALE=5 $(PYTEST) $(BY_FOLDER) --tier=all
	BLASGPU_TEST_SCALE=25 $(PYTEST) --tier=all tests/python/test_fuzz.py
	BLASGPU_TEST_SCALE=67 $(PYTEST) --tier=all tests/octave/test_fuzz.py

test-install: build octave $(VENV)/has-dev-tools
	@scripts/install-from-conda actionlint
	$(PYTEST) $(BY_FOLDER) --tier=all tests/install -k 'not cuda_12'

test-tools: octave $(VENV)/has-dev-tools
	@scripts/install-missing libopenblas-dev libblas-test liblapack3 gfortran python3-numpy \
		pkg-config libclblast1 pocl-opencl-icd tcsh

conda-tools: $(VENV)/has-pip
	@for program in actionlint cuda12 julia octave10 openblas-0.3.23 openblas-0.3.26; do \
		scripts/install-from-conda $$program || exit; done

lint: $(VENV)/has-dev-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@echo "clang-format --dry-run -Werror on $(words $(C_FILES)) files"
	@$(BIN)/clang-format --dry-run -Werror $(C_FILES)
	cd cuda_src && ../$(BIN)/python -B -m routines ../build/lint matlab_contents matlab_functions
	$(BIN)/mh_lint --brief mex examples matlab_examples pyblasgpu/_bench release tests/compat \
		tests/octave build/lint

format: $(VENV)/has-dev-tools
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .
	@$(BIN)/clang-format -i $(C_FILES)

generate:
	cd cuda_src && $(PYTHON) -B -m routines .. \
		$$($(PYTHON) -B -c 'import routines; print(*routines.COMMITTED)')

mex: build octave
	$(BIN)/pyblasgpu mex --out build/mex

octave:
	@scripts/install-missing octave octave-dev

clean:
	rm -rf build dist pyblasgpu/_native pyblasgpu.egg-info

$(VENV)/has-pip:
	@scripts/install-missing python3-venv
	$(PYTHON) -m venv $(VENV)
	$(PIP) 'pip>=25.1'
	@touch $@

# pip has no option that installs build-system.requires, so they are read out of the file.
$(VENV)/has-build-tools: pyproject.toml $(VENV)/has-pip
	sed -n '/^requires = \[/,/^]/s/^ *"\(.*\)",$$/\1/p' pyproject.toml > $(VENV)/build-tools.txt
	$(PIP) --requirement $(VENV)/build-tools.txt
	@touch $@

$(VENV)/has-dist-tools: pyproject.toml $(VENV)/has-pip
	$(PIP) --group dist
	@touch $@

$(VENV)/has-dev-tools: pyproject.toml $(VENV)/has-pip
	$(PIP) --group test --group lint
	@touch $@
