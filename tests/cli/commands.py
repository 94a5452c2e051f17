"""Running commands in the current folder, and seeing what they leave there."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.formats.table import format_documents
from crac.errors import CracError
from tests import tiny

LINE = json.dumps({"doc_key": "d", "sentences": [["Anna", "sat"]], "clusters": [[[0, 0]]]}) + "\n"
CONLLU = format_documents([tiny.story(0, 3)], "conllu")
GOLD = "gold/en_gum-corefud-dev.conllu"
COMMAND = [sys.executable, "-m", "crac"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding="utf-8")


def state():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def run(arguments, input=None):
    result = CliRunner().invoke(app, arguments.split(), input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def refused(arguments, message):
    before = state()
    with pytest.raises(CracError, match=message):
        run(arguments)
    assert state() == before


def process(arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([*COMMAND, *arguments.split()], env=ENVIRONMENT | (env or {}), **options)
