"""Run the tests with the lowest version of every dependency that pyproject.toml declares.

    python .ci/lowest.py FOLDER [arguments of pytest]

FOLDER becomes a virtual environment, and is reused. On Linux it takes several GB, for torch's CUDA
libraries. Use the lowest Python that the project supports: old versions lack wheels for newer ones.
"""

import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def pinned(requirement: str) -> str:
    """Exactly the lower bound: one that cannot be installed must fail, not be passed over."""
    match = re.fullmatch(r"([^<>=]+)>=([^,]+)(,<.+)?", requirement)
    if match is None:
        sys.exit(f"error: pyproject.toml: write '{requirement}' as NAME>=VERSION")
    return f"{match[1]}=={match[2]}"


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    folder = Path(sys.argv[1]).resolve()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = [pinned(requirement) for requirement in project["dependencies"]]
    if not (folder / "pyvenv.cfg").is_file() and any(folder.glob("*")):
        sys.exit(f"error: {folder}: holds files that are not a virtual environment")
    venv.create(folder, symlinks=True, with_pip=True)
    for command in (
        ["pip", "install", "--quiet", "uv"],
        ["uv", "pip", "install", *pins, "--editable", ".[dev]"],
        ["pytest", *sys.argv[2:]],
    ):
        if status := subprocess.call([folder / "bin/python", "-m", *command], cwd=ROOT):
            sys.exit(status)


if __name__ == "__main__":
    main()
