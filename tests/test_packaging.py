"""What pyproject.toml declares, against the source, the constraints and the wheel."""

import ast
import runpy
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from crac.model.storage import bundled_models

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED, FOR_DEVELOPMENT = PROJECT["dependencies"], PROJECT["optional-dependencies"]["dev"]


def by_name(lines):
    return {canonicalize_name(own.name): own.specifier for own in map(Requirement, lines)}


def imports(folder):
    """Each package that is imported anywhere in the folder, with one file that does so."""
    found = {}
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name.partition(".")[0]: path for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found[node.module.partition(".")[0]] = path
    return found


@pytest.mark.parametrize(
    ("folder", "declared", "ours"),
    [
        ("crac", NEEDED, {"crac"}),
        ("tests", NEEDED + FOR_DEVELOPMENT, {"crac", "tests", "benchmarks"}),
    ],
)
def test_every_third_party_import_is_declared(folder, declared, ours):
    found, providers, names = imports(folder), packages_distributions(), by_name(declared).keys()
    undeclared = {
        package: path
        for package, path in found.items()
        if package not in {*sys.stdlib_module_names, *ours}
        and not names & set(map(canonicalize_name, providers.get(package, [])))
    }
    assert undeclared == {} and "torch" in found


def test_everything_declared_has_a_tested_version_within_its_range():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = by_name(line for line in lines if not line.startswith("#"))
    declared = by_name(NEEDED + FOR_DEVELOPMENT)
    assert pins.keys() == declared.keys()
    assert [name for name, (pin,) in pins.items() if pin.version not in declared[name]] == []


def test_the_lowest_versions_are_the_declared_bounds():
    pinned = runpy.run_path(str(ROOT / ".ci/lowest.py"))["pinned"]
    assert [pinned(own) for own in ("a>=1.2", "b[c]>=0.17,<1")] == ["a==1.2", "b[c]==0.17"]
    assert by_name(map(pinned, NEEDED)).keys() == by_name(NEEDED).keys()
    with pytest.raises(SystemExit, match="write 'torch' as NAME>=VERSION"):
        pinned("torch")


def test_the_wheel_holds_every_bundled_model_within_pypis_limit(tmp_path):
    wheel = Path(next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path))))
    models = [folder / "model.json" for folder in bundled_models().values()]
    wanted = {f"crac/_data/{path.relative_to(ROOT).as_posix()}" for path in models}
    with ZipFile(wheel) as archive:
        assert len(wanted) > 1 and wanted <= {*archive.namelist()}
    assert wheel.stat().st_size < 100e6
