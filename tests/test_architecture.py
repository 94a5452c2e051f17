"""The rules of docs/architecture.md."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_imports_follow_the_contracts():
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and " 0 broken" in done.stdout, done.stdout + done.stderr


def test_corpus_scoring_report_and_the_commands_load_no_torch():
    """The contracts see only our own imports. This also sees those of other libraries."""
    program = """
import importlib, pkgutil, sys
names = [
    module.name
    for package in ("crac.corpus", "crac.scoring", "crac.report", "crac.cli")
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, package + ".")
]
for name in names:
    importlib.import_module(name)
print(len(names) > 50, "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True False\n"


def test_one_module_calls_torchs_private_functions():
    private = re.compile(r"torch\.ops\b|torch(\.\w+)*\._[a-z]|getattr\(torch")
    callers = [
        path.relative_to(ROOT).as_posix()
        for path in ROOT.glob("crac/**/*.py")
        if private.search(path.read_text(encoding="utf-8"))
    ]
    assert callers == ["crac/model/kernels.py"]
