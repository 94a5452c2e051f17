import pytest

from crac.model import storage
from tests.cli.commands import CONLLU, GOLD, LINE, write
from tests.sharing.samples import stored_model


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """The current folder, with a little of each kind of input and a tiny default model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(storage, "BUNDLED_MODEL", stored_model(tmp_path / "model"))
    write(
        {GOLD: CONLLU, GOLD.replace("dev", "train"): CONLLU, GOLD.replace("gold", "pred"): CONLLU}
    )
    write({"a.jsonl": LINE, "s.txt": "Anna sat."})
    return tmp_path
