"""The commands of docs/your-own-model.md, with a tiny model in place of the bundled one."""

import json
import re
import shlex
from pathlib import Path

from crac.model import storage
from crac.training.run import read_scores
from tests import tiny
from tests.cli.test_train import run

PAGE = Path(__file__).parents[2] / "docs/your-own-model.md"


def correct(folder, held_out):
    """Here, things are no mentions."""
    held_out.mkdir()
    for number, path in enumerate(sorted(folder.iterdir())):
        line = json.loads(path.read_bytes())
        people = [own for own in line["cluster_offsets"] if line["text"][own[0][0]].isupper()]
        kept = {key: value for key, value in line.items() if not key.startswith("cluster")}
        path.write_text(json.dumps(kept | {"cluster_offsets": people}))
        if number < 2:
            path.rename(held_out / path.name)


def test_from_texts_to_an_adapter(tmp_path, tiny_model, monkeypatch):
    monkeypatch.setattr(storage, "BUNDLED_MODEL", tiny_model)
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for seed in range(5):
        words = " ".join(word.form for word in tiny.story(seed).words)
        Path(f"texts/{seed}.txt").write_text(words.replace(" .", "."))
    first, *others = re.findall(r"^crac (.*)", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    run(*shlex.split(first))
    correct(Path("corrected"), Path("held-out"))
    printed = {command.split()[0]: run(*shlex.split(command)).stdout for command in others}
    assert read_scores(Path("runs/mine"))["my_texts"]["estimate"] == "cross-validation"
    assert "runs/mine" in printed["evaluate"]
    mine, theirs = (
        {path.name: path.read_text() for path in Path(folder).iterdir()}
        for folder in ("resolved", "their-resolved")
    )
    assert len(mine) == 5 and mine == theirs
    assert storage.read_treebank(Path("their-model/treebanks/my_texts")).language == "en"
