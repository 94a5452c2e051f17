import json

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.resources import EXAMPLES

KEY = EXAMPLES / "es_example-corefud-test.conllu"


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        (
            "sent_id = perro-",
            "sent_id = s",
            ":1: the sent_id was 'perro-1' and is now 's1' (and 3 more)",
        ),
        ("newdoc id = perro", "newdoc id = gato", ":1: the newdoc id 'perro' was changed"),
        ("_\t2:nsubj\tEntity", "_\t_\tEntity", ":12: the zero 0.1 has no parent in DEPS"),
        ("", "", None),
    ],
)
def test_score_notes_what_stops_the_official_scorer(tmp_path, old, new, note):
    response = tmp_path / "response.conllu"
    response.write_text(KEY.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    result = CliRunner().invoke(app, ["score", str(KEY), str(response), "--json"])
    assert json.loads(result.stdout)["conll"] == 100
    notes = " ".join(result.stderr.split())
    assert ("stops the official scorer" in notes) == bool(note)
    assert (note or "") in notes
