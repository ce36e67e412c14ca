PYTHON ?= python3
VENV ?= .venv
SOURCES := pyproject.toml CMakeLists.txt $(shell find cmake cpp python -type f -not -name '*.pyc')
INSTALL := $(VENV)/bin/python -m pip install --quiet --config-settings=build-dir=build/python
# Benchmarks run on the BLAS kernels that users get.
AS_USERS := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE

.PHONY: demo test bench accuracy native clean

demo: $(VENV)/.core
	$(VENV)/bin/rffcast demo

test: $(VENV)/.test
	$(VENV)/bin/python -m pytest

# SIZES=64,8192 chooses the numbers of rows, ONLY=point chooses cases by name, and DATA=folder adds real data.
bench: $(VENV)/.test native
	$(AS_USERS) $(VENV)/bin/python -m pytest bench -q --benchmark-quiet --benchmark-json=build/bench.json \
		$(if $(SIZES),--sizes=$(SIZES)) $(if $(ONLY),-k '$(ONLY)') $(if $(DATA),--data=$(DATA)); \
		status=$$?; $(AS_USERS) $(VENV)/bin/python bench/report.py build/bench.json && exit $$status

# make accuracy DATA=folder; docs/accuracy.md says what the folder holds.
accuracy: $(VENV)/.test
	$(AS_USERS) $(VENV)/bin/python bench/accuracy.py $(DATA)

# The C++ library with its test and benchmark programs; needs CMake and a system Eigen and LAPACK.
native:
	cmake -S . -B build/native -DRFFCAST_TESTS=ON
	cmake --build build/native --parallel $(shell getconf _NPROCESSORS_ONLN)

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: $(SOURCES) | $(VENV)/bin/python
	$(INSTALL) .
	touch $@

$(VENV)/.test: $(SOURCES) | $(VENV)/bin/python
	$(INSTALL) '.[test]'
	touch $@ $(VENV)/.core

clean:
	rm -rf build $(VENV)
