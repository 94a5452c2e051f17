"""Small models that need no training, the command line, and a stand-in for the hub."""

import hashlib
import json
import shutil
from fnmatch import fnmatch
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


def serve_on_hub(monkeypatch, cache, repositories):
    """As `snapshot_download` does, give the files that are asked for as links to their blobs."""

    def download(name, *, allow_patterns, **_):
        if name not in repositories:
            raise OSError("404: no such repository")
        snapshot = cache / name / "0123abcd"
        for path, content in contents(repositories[name]).items():
            link = snapshot / path
            if any(fnmatch(str(path), p) for p in allow_patterns) and not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                (blob := cache / hashlib.sha256(content).hexdigest()).write_bytes(content)
                link.symlink_to(blob)
        return str(snapshot)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
