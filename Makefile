PYTHON ?= python$(file < .python-version)
BIN := .venv/bin
BUILD_INPUTS := pyproject.toml $(shell find wheel src/disco_interfaces launch -type f -not -name '*.pyc')
THOR_TESTS := test/thor test/sim_bridge/test_contract.py
SITE = lib/python$(shell $(PYTHON) -c "import sys; print(*sys.version_info[:2], sep='.')")/site-packages
# The list that those keys lead to in pyproject.toml, quoted for the shell.
from_project = $(shell $(PYTHON) -c "import functools, shlex, sys, tomllib; \
  print(shlex.join(functools.reduce(dict.get, sys.argv[1:], tomllib.load(open('pyproject.toml', 'rb')))))" project $(1))

.PHONY: demo test faults lint

demo: .venv/installed
	$(BIN)/disco run "put a heated apple in the bin" --video runs/demo.gif

# Set ALFRED=DIR to run the tests that need ALFRED's data as well.
test: .venv/installed .venv/thor2/installed .venv/thor5/installed
	$(BIN)/pytest -n 2 --dist worksteal
	$(MAKE) -j 2 --output-sync test-thor2 test-thor5

test-thor%: .venv/thor%/installed
	.venv/thor$*/bin/python -m pytest $(THOR_TESTS)

faults: .venv/installed
	ALL_FAULTS=1 $(BIN)/pytest -n 3 --dist worksteal test/faults

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: $(BUILD_INPUTS)
	$(PYTHON) -m venv .venv
	@echo "Installing ROS 2, PyTorch and DISCO into .venv; the first time takes a few minutes."
	@# Our interfaces compile while the libraries unpack.
	$(BIN)/pip install --quiet --no-deps --editable . & ours=$$!; \
	  $(BIN)/pip install --quiet $(call from_project,dependencies) $(call from_project,optional-dependencies dev); \
	  status=$$?; wait $$ours && exit $$status
	touch $@

# An environment for each version of ai2thor. It sees .venv's packages, so PyTorch is not installed again.
.venv/thor%/installed: .venv/installed
	$(PYTHON) -m venv --clear --without-pip $(@D)
	echo "import site; site.addsitedir('$(CURDIR)/.venv/$(SITE)')" > $(@D)/$(SITE)/disco.pth
	ln -sr .venv/$(SITE)/ros_*.libs $(@D)/$(SITE)
	ln -sr .venv/lib/*.so* $(@D)/lib
	ln -sr $(BIN)/disco $(@D)/bin
	$(@D)/bin/python -m pip install --quiet $(call from_project,optional-dependencies thor$*)
	$(@D)/bin/python -m pip uninstall --quiet --yes opencv-python
	touch $@
