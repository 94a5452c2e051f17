"""What the bundled model predicts for some short, model-written texts.

After a change that is meant to alter predictions, record them again and read the diff:

    python -m tests.golden.cases
"""

import json
import tempfile
from pathlib import Path

from typer.testing import CliRunner

import crac
from crac.cli.main import app

HERE = Path(__file__).parent
EXPECTED = HERE / "expected.json"
TEXTS = sorted(HERE.glob("texts/*.txt"))
EXAMPLES = Path(crac.__file__).parent / "examples"
TREES = sorted([*HERE.glob("texts/*.conllu"), *EXAMPLES.glob("*.conllu")], key=lambda p: p.name)
WITH_ZEROS = {
    "es": "Lucía adoptó un perro. Lo llevó al parque.",
    "pl": "Marta kupiła dom na wsi. Potem pomalowała ściany.",
}


def mentions(document):
    """A row for each mention: entity, words, head and text; and its confidence."""
    return [
        [f"e{number} {m.start}:{m.end} {m.head} {m.text}", round(m.confidence, 4)]
        for number, entity in enumerate(document.entities)
        for m in entity.mentions
    ]


def predict_texts(resolver):
    texts = {path.stem: path.read_text(encoding="utf-8") for path in TEXTS}
    found = {code: resolver.predict(text, language=code) for code, text in texts.items()}
    found["several windows"] = resolver.predict("\n\n".join(texts.values()) * 2)
    given = [(0, 12), (53, 56), (64, 66), (72, 75), (72, 81)]
    found["given mentions"] = resolver.predict(texts["en"], language="en", mentions=given)
    for code, text in WITH_ZEROS.items():
        found[f"zeros in {code}"] = resolver.predict(text, language=code, zeros=True)
    return {name: mentions(document) for name, document in found.items()}


def predict_trees():
    """For each CoNLL-U file, the ID, form and MISC of the nodes with a bracket."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in"), Path(folder, "out")
        source.mkdir()
        for path in TREES:
            (source / path.name).write_bytes(path.read_bytes())
        options = ["-o", str(target), "--precision", "fp32", "--device", "cpu"]
        CliRunner().invoke(app, ["predict", str(source), *options], catch_exceptions=False)
        found = {}
        for path in TREES:
            lines = (target / path.name).read_text(encoding="utf-8").splitlines()
            rows = [line.split("\t") for line in lines if "Entity=" in line]
            found[path.name] = [f"{row[0]} {row[1]} {row[9]}" for row in rows]
        return found


if __name__ == "__main__":
    texts = predict_texts(crac.load(device="cpu", precision="fp32"))
    sections = {
        "texts": {name: dict(rows) for name, rows in texts.items()},
        "trees": predict_trees(),
    }
    EXPECTED.write_text(json.dumps(sections, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
