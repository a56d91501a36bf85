PYTHON ?= python3
BIN := .venv/bin
BUILD_INPUTS := pyproject.toml $(shell find wheel src/disco_interfaces launch -type f -not -name '*.pyc')

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/disco run "put a heated apple in the bin"

# Set ALFRED=DIR to run the tests that need ALFRED's data as well.
test: .venv/installed
	$(BIN)/pytest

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
