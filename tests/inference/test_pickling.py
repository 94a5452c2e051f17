import os
import pickle
import shutil
import subprocess
import sys

import pytest

import crac
from crac.inference.predictor import Predictor

TEXT = "Anna sees the lamp. she likes the book."

PROGRAM = f"""
import multiprocessing, sys
import crac

def resolve(resolver):
    import torch
    torch.ones(1 << 20).exp().sum()  # as a model of real size would, it asks for threads
    return resolver.predict({TEXT!r}, language="en")

if __name__ == "__main__":
    import torch
    torch.set_num_threads(2)
    resolver = crac.load(sys.argv[1], precision="fp32")
    expected = resolve(resolver)
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            for document in pool.map_async(resolve, [resolver] * 2, chunksize=1).get(100):
                print(document.resolved_text() == expected.resolved_text(), document.treebank)
"""


def test_other_processes_predict_after_their_parent(tiny_model, tmp_path, request):
    (tmp_path / "program.py").write_text(PROGRAM)
    environment = os.environ | {"PYTHONPATH": str(request.config.rootpath)}
    command = [sys.executable, tmp_path / "program.py", tiny_model]
    assert subprocess.check_output(command, env=environment, text=True) == "True en_gum\n" * 4


def test_a_pickle_is_small_loads_once_and_changes_with_the_model(tiny_model, tmp_path, monkeypatch):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    resolver = crac.load("model")
    pickled, expected = pickle.dumps(resolver), resolver.predict(TEXT)
    assert len(pickled) < 1000
    assert pickled == pickle.dumps(resolver) == pickle.dumps(crac.load(folder))

    del resolver
    monkeypatch.chdir(folder)
    loads, load = [], Predictor.load
    monkeypatch.setattr(Predictor, "load", lambda *a, **k: loads.append(a) or load(*a, **k))
    assert [pickle.loads(pickled).predict(TEXT) for _ in range(2)] == [expected] * 2
    assert len(loads) == 1

    os.utime(folder / "heads.safetensors", (0, 0))
    assert pickle.dumps(crac.load(folder)) != pickled


def test_a_missing_model_fails_in_predicting_not_in_unpickling(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    pickled = pickle.dumps(crac.load(folder))
    shutil.rmtree(folder)
    resolver = pickle.loads(pickled)
    with pytest.raises(crac.CracError, match="no such model folder"):
        resolver.predict(TEXT)


def test_datasets_maps_in_processes_with_a_stable_fingerprint(tiny_model):
    from datasets import Dataset

    def mapped(resolver):
        def resolve(batch):
            documents = resolver.predict_many(batch["text"], language="en")
            return {"resolved": [document.resolved_text() for document in documents]}

        resolver.predict(TEXT)
        return Dataset.from_dict({"text": [TEXT] * 4}).map(resolve, batched=True, num_proc=2)

    first, second = mapped(crac.load(tiny_model)), mapped(crac.load(tiny_model))
    assert list(first["resolved"]) == [TEXT.replace("she", "Anna")] * 4
    assert first._fingerprint == second._fingerprint
