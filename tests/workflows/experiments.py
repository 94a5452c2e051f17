"""Running the experiments as a user does, and reading what they wrote."""

import csv
import json

from typer.testing import CliRunner

from crac.cli.main import app


def crac(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def repeated(option, *values):
    return [part for value in values for part in (option, value)]


def sheet(path):
    """The rows of a CSV file, with numbers as floats and empty cells as None."""

    def parse(cell):
        try:
            return float(cell)
        except ValueError:
            return cell or None

    with path.open(encoding="utf-8") as file:
        return [{key: parse(cell) for key, cell in row.items()} for row in csv.DictReader(file)]


def score(key, response):
    return json.loads(crac("score", key, response, "--json").stdout)["conll"]


def forbid_computing(monkeypatch):
    monkeypatch.setattr("crac.training.context.RunContext.encoder", None)
