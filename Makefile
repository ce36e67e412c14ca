PYTHON ?= python3
VENV ?= .venv
SOURCES := pyproject.toml CMakeLists.txt $(shell find cmake cpp python -type f -not -name '*.pyc')
INSTALL := $(VENV)/bin/python -m pip install --quiet --config-settings=build-dir=build/python
# Benchmarks run on the BLAS kernels that users get.
AS_USERS := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE

.PHONY: demo test bench accuracy costs stub native clean

demo: $(VENV)/.core
	$(VENV)/bin/rffcast demo

test: $(VENV)/.test
	$(VENV)/bin/python -m pytest

# SIZES=64,8192 chooses the numbers of rows, ONLY=point chooses cases by name, and DATA=folder adds real data.
# Only a run of all cases, with the data, rewrites docs/performance.md.
bench: $(VENV)/.test native
	$(VENV)/bin/python -m pip install --quiet xGPR
	$(AS_USERS) $(VENV)/bin/python -m pytest bench -q --benchmark-quiet --benchmark-json=build/bench.json \
		$(if $(SIZES),--sizes=$(SIZES)) $(if $(ONLY),-k '$(ONLY)') $(if $(DATA),--data=$(DATA)); \
		status=$$?; $(AS_USERS) $(VENV)/bin/python bench/report.py build/bench.json \
		$(if $(and $(DATA),$(if $(ONLY),,all)),,--print) && exit $$status

# make accuracy DATA=folder; docs/accuracy.md says what the folder holds.
accuracy: $(VENV)/.test
	$(AS_USERS) $(VENV)/bin/python bench/accuracy.py $(DATA)
	$(AS_USERS) $(VENV)/bin/python bench/reach.py $(DATA)
	$(AS_USERS) $(VENV)/bin/python bench/error_rates.py $(DATA)
	$(AS_USERS) $(VENV)/bin/python bench/activations.py $(DATA)

# Prints the weights by which the engines' costs are compared.
costs: $(VENV)/.test
	$(AS_USERS) $(VENV)/bin/python bench/fit_costs.py

# Rewrites the extension's stub; needs pybind11-stubgen and ruff.
STUBS ?= python
stub: $(VENV)/.core
	$(VENV)/bin/pybind11-stubgen rffcast._core --exit-code --output-dir $(STUBS)
	$(VENV)/bin/ruff check --quiet --fix-only --unsafe-fixes $(STUBS)/rffcast/_core.pyi
	$(VENV)/bin/ruff format --quiet $(STUBS)/rffcast/_core.pyi

# The C++ library with its test and benchmark programs; needs CMake, doctest and a system Eigen and LAPACK.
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
