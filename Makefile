PYTHON ?= python3
BIN := .venv/bin
BUILD_INPUTS := pyproject.toml $(shell find wheel src/disco_interfaces launch -type f -not -name '*.pyc')
THOR_TESTS := test/thor test/sim_bridge/test_contract.py
SITE = lib/python$(shell $(PYTHON) -c "import sys; print(*sys.version_info[:2], sep='.')")/site-packages

.PHONY: demo test faults lint

demo: .venv/installed
	$(BIN)/disco run "put a heated apple in the bin" --video runs/demo.gif

# Set ALFRED=DIR to run the tests that need ALFRED's data as well.
test: .venv/installed .venv/thor2/installed .venv/thor5/installed
	$(BIN)/pytest -n 2 --dist worksteal
	.venv/thor2/bin/python -m pytest -n 2 --dist worksteal $(THOR_TESTS)
	.venv/thor5/bin/python -m pytest -n 2 --dist worksteal $(THOR_TESTS)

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
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# An environment for each version of ai2thor. It sees .venv's packages, so PyTorch is not installed again.
.venv/thor%/installed: .venv/installed
	$(PYTHON) -m venv --clear --without-pip $(@D)
	echo "import site; site.addsitedir('$(CURDIR)/.venv/$(SITE)')" > $(@D)/$(SITE)/disco.pth
	ln -sr .venv/$(SITE)/ros_*.libs $(@D)/$(SITE)
	ln -sr .venv/lib/*.so* $(@D)/lib
	ln -sr $(BIN)/disco $(@D)/bin
	$(@D)/bin/python -m pip install --quiet $$($(BIN)/python -c \
	  "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']['thor$*'])")
	$(@D)/bin/python -m pip uninstall --quiet --yes opencv-python
	touch $@
