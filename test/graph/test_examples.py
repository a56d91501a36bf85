import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("fetch_and_ask", ["pick up the remote control", "done", "Sofa at"]),
        ("give_up_early", ["canceled", "back at the start"]),
        ("own_model", ["the judge says True"]),
    ],
)
def test_an_example_runs(name, words):
    file = Path(__file__).parents[2] / "examples" / f"{name}.py"
    output = subprocess.run([sys.executable, file], capture_output=True, text=True, check=True).stdout
    assert all(it in output for it in words), output
