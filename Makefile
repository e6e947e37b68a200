PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
unexport PYTHONDONTWRITEBYTECODE # or each process that a test starts would compile its imports again
COMPILED := pyproject.toml setup.py src/scoreline/engine/compile/steps.py $(shell find src -name '*.pyx' -o -name '*.pxi' -o -name '*.h')
RELEASED := 2039b54
SANITIZE := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
ARM := $(CURDIR)/build/arm
ON_ARM := PYTHONPATH=$(ARM)/site:$(ARM)/libraries qemu-aarch64 -L $(ARM)/root $(ARM)/root/usr/bin/python3
ARM_TESTS ?= tests/engine

.PHONY: demo test lint vectorised floors sanitize arm performance ratings clean

demo: .venv/installed
	$(BIN)/scoreline simulate world-cup-2026

test: .venv/installed-test
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/cython-lint src
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs gcc on x86-64.
vectorised: .venv/installed-dev
	$(BIN)/python benchmarks/vectorised.py

# Needs gcc on Linux. It builds a copy, so that no instrumented file is left among the usual ones.
sanitize: .venv/installed-test
	rm -rf build/sanitize && mkdir -p build/sanitize/source
	tar -c --exclude '*.so' data src LICENSE README.md pyproject.toml setup.py | tar -x -C build/sanitize/source
	CC=gcc CFLAGS="$(SANITIZE)" LDFLAGS="$(SANITIZE)" \
		$(BIN)/pip install -q --no-deps --target build/sanitize/site build/sanitize/source
	PYTHONPATH=build/sanitize/site ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
		$(BIN)/pytest -q -n auto --capture=sys -m sanitize

# Needs Debian's mmdebstrap, qemu-user and gcc-aarch64-linux-gnu. An emulated Python cannot start another one.
arm: .venv/installed build/arm/libraries
	rm -rf $(ARM)/source $(ARM)/site && mkdir $(ARM)/source
	tar -c --exclude '*.so' data src LICENSE README.md pyproject.toml setup.py | tar -x -C $(ARM)/source
	$(BIN)/pip install -q Cython 'setuptools>=77.0.1'
	_PYTHON_HOST_PLATFORM=linux-aarch64 SETUPTOOLS_EXT_SUFFIX=.so \
		CC=aarch64-linux-gnu-gcc LDSHARED='aarch64-linux-gnu-gcc -shared' \
		CPPFLAGS='-I$(ARM)/root/usr/include/python3.11 -idirafter $(ARM)/root/usr/include' \
		$(BIN)/pip install -q --no-build-isolation --no-deps --target $(ARM)/site $(ARM)/source
	$(ON_ARM) tests/engine/seeded_counts.py > $(ARM)/counts.txt
	$(BIN)/python tests/engine/seeded_counts.py | diff - $(ARM)/counts.txt
	$(ON_ARM) -m pytest -q $(ARM_TESTS) -k 'not other_processes and not every_line'

build/arm/root:
	mkdir -p $(ARM)
	mmdebstrap --variant=extract --architectures=arm64 --include=python3,libpython3-dev,libstdc++6 bookworm $@

build/arm/libraries: pyproject.toml | build/arm/root $(BIN)/pip
	rm -rf $@
	sed -n '/^dependencies/,/^]/s/^ *"\(.*\)",/\1/p' pyproject.toml | xargs $(BIN)/pip install -q --target $@ \
		--python-version 3.11 --only-binary :all: --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
		hypothesis pytest

# Builds and tests a copy with the oldest version of each library that pyproject.toml allows.
floors: $(BIN)/pip
	rm -rf build/floors && mkdir -p build/floors/source
	tar -c --exclude '*.so' data src LICENSE README.md pyproject.toml setup.py | tar -x -C build/floors/source
	grep -oE '"[A-Za-z-]+>=[0-9.]+"' pyproject.toml | tr -d '"' | sed 's/>=/==/' > build/floors/oldest.txt
	$(BIN)/python -m venv build/floors/venv
	build/floors/venv/bin/pip install -q -c build/floors/oldest.txt Cython setuptools
	build/floors/venv/bin/pip install -q -c build/floors/oldest.txt --no-build-isolation 'build/floors/source[test,parquet]'
	PATH="$(CURDIR)/build/floors/venv/bin:$$PATH" build/floors/venv/bin/pytest -q -W error::FutureWarning

performance: .venv/installed-peers build/released
	$(BIN)/pytest -q benchmarks --page docs/performance.md

# The public results that the shipped ratings are fitted to. A repository that is already in DATA is used as it is.
DATA ?= build/results
GITHUB ?= https://github.com
OPENFOOTBALL := austria belgium champions-league deutschland england espana europe italy south-america world

ratings: .venv/installed $(DATA)/international $(DATA)/women $(OPENFOOTBALL:%=$(DATA)/openfootball/%)
	$(BIN)/python data/refit.py $(DATA)

$(DATA)/international:
	git clone --depth 1 $(GITHUB)/martj42/international_results $@

$(DATA)/women:
	git clone --depth 1 $(GITHUB)/martj42/womens-international-results $@

$(DATA)/openfootball/%:
	git clone --depth 1 $(GITHUB)/openfootball/$* $@

clean:
	rm -rf .venv build dist *.egg-info src/*.egg-info
	find src -name '*.so' -delete

build/released:
	$(PYTHON) -m venv $@
	$@/bin/pip install -q 'git+file://$(CURDIR)@$(RELEASED)' || (rm -rf $@ && false)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# The kernel compiles while the libraries are installed.
.venv/installed .venv/installed-test: $(COMPILED) | $(BIN)/pip
	@$(MAKE) --no-print-directory -j 2 .venv/compiled $(subst installed,libraries,$@)
	touch $@

.venv/compiled: $(COMPILED)
	find src -name '*.so' -delete
	PIP_COMPILE=0 $(BIN)/pip install -q --no-deps -e .
	$(BIN)/python -m compileall -qq src
	touch $@

PROJECT := import tomllib; project = tomllib.load(open("pyproject.toml", "rb"))["project"]

# pip would compile the libraries' own tests to bytecode too, and on one core.
BYTECODE := $(BIN)/python -m compileall -qq -j 0 -x '/tests?/'

.venv/libraries: pyproject.toml
	$(BIN)/python -c '$(PROJECT); print(*project["dependencies"], sep="\n")' > $@.txt
	$(BIN)/pip install -q --no-compile -r $@.txt
	$(BYTECODE) .venv/lib || true
	touch $@

# Only the tests import these, and only small parts of them, so their bytecode is left until then.
.venv/libraries-test: .venv/libraries
	$(BIN)/python -c '$(PROJECT); print(*project["optional-dependencies"]["test"], sep="\n")' > $@.txt
	$(BIN)/pip install -q --no-compile -r $<.txt -r $@.txt
	touch $@

# Those who work on the kernel get every build of it, and others the two that their machine needs.
.venv/installed-dev .venv/installed-peers: .venv/installed-%: $(COMPILED) | $(BIN)/pip
	find src -name '*.so' -delete
	SCORELINE_KERNELS=all $(BIN)/pip install -q --no-compile -e '.[test,$*]'
	$(BYTECODE) src .venv/lib || true
	touch .venv/compiled .venv/installed .venv/installed-test $@
