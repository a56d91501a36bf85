"""What the packages declare, against what they import and ship."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from xml.etree import ElementTree

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PACKAGES = sorted(
    it.parent.name for it in ROOT.glob("src/*/package.xml") if it.parent.name != "disco_interfaces"
)
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ROSDEP_KEYS = {
    "cv2": "python3-opencv",
    "huggingface_hub": "python3-huggingface-hub-pip",
    "PIL": "python3-pil",
    "torch": "python3-pytorch-pip",
    "torchvision": "python3-pytorch-pip",
    **{name: f"python3-{name}" for name in ("numba", "numpy", "pydantic", "rich", "scipy", "typer", "yaml")},
    **{name: f"python3-{name}-pip" for name in ("rapidfuzz", "rosbags", "timm", "transformers")},
}
UNKNOWN_TO_ROSDEP = {"av", "openvino", "safetensors", "threadpoolctl", "tokenizers"}
EXTRAS = {"ai2thor", "ray", "rerun", "werkzeug"}


def imports_of(package):
    files = [
        *(ROOT / "src" / package / package).rglob("*.py"),
        *ROOT.glob("launch/*.py" if package == "disco" else "none"),
    ]
    statements = [it for file in files for it in ast.walk(ast.parse(file.read_text()))]
    modules = [it.module for it in statements if isinstance(it, ast.ImportFrom)]
    modules += [name.name for it in statements if isinstance(it, ast.Import) for name in it.names]
    return {it.partition(".")[0] for it in modules} - sys.stdlib_module_names - EXTRAS - {package}


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_xml_names_just_what_the_package_imports(package):
    declared = {
        it.text for it in ElementTree.parse(ROOT / "src" / package / "package.xml").iter("exec_depend")
    }
    started = {"ros2launch", "rmw_fastrtps_cpp", "rviz2"} if package == "disco" else set()
    assert declared == {ROSDEP_KEYS.get(it, it) for it in imports_of(package) - UNKNOWN_TO_ROSDEP} | started


def test_pip_is_asked_for_every_library_that_is_imported():
    libraries = set().union(*map(imports_of, PACKAGES)) & (ROSDEP_KEYS.keys() | UNKNOWN_TO_ROSDEP)
    required, providers = {Requirement(it).name for it in PROJECT["dependencies"]}, packages_distributions()
    assert not [it for it in libraries if not required & set(map(canonicalize_name, providers[it]))]


def test_a_colcon_build_asks_pip_for_the_same_but_for_ros_and_opencv():
    lines = [
        it.partition("#")[0].strip() for it in (ROOT / "colcon-requirements.txt").read_text().splitlines()
    ]
    expected = {it for it in PROJECT["dependencies"] if not it.startswith(("ros-", "opencv"))}
    assert {it.removesuffix(",<2") for it in lines if it} == expected
