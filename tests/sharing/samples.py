"""Small models that need no training, and the command line."""

import json
import shutil
from pathlib import Path

from typer.testing import CliRunner

from crac.cli.main import app

STORED = Path(__file__).resolve().parents[1] / "stored"


def stored_model(target, version=1):
    """A run folder of an earlier release. Those of the two versions differ in shared weights."""
    shutil.copytree(STORED / f"version-{version}/model", target)
    samples = STORED / "version-1" if version == 1 else STORED
    for path in target.glob("*.json"):
        path.write_text(path.read_text("utf-8").replace("$SAMPLES", str(samples)), "utf-8")
    return target


def run(*arguments, input=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def info(*model):
    return json.loads(run("info", *model, "--json").stdout)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def edit_json(path, change):
    values = json.loads(path.read_bytes())
    change(values)
    path.write_text(json.dumps(values), encoding="utf-8")
