import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests import tiny

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
os.environ.setdefault("ACCELERATE_USE_CPU", "true")  # test_cuda.py alone trains on a GPU

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real corpora, which is kept beside the repository and not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared/data, which may not be redistributed here")
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import datasets

    import crac.training.pipeline  # noqa: F401

    gc.freeze()  # training collects garbage between stages: spare it the libraries
    cache = tmp_path_factory.mktemp("datasets")
    os.environ["HF_DATASETS_CACHE"] = str(cache)
    datasets.config.HF_DATASETS_CACHE = cache
    return tiny.write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    return tiny.write_generator(tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def tiny_data(tmp_path_factory):
    return tiny.write_treebanks(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_encoder, tiny_data):
    """A run folder, through all stages, that has learned the made-up corpus. Do not change it."""
    from crac.training.pipeline import train

    out = tmp_path_factory.mktemp("model")
    train(
        tiny.recipe(tiny_encoder, "joint.steps=220", "model.heads.treebank_scales=true"),
        tiny_data,
        out,
    )
    return out


@pytest.fixture(scope="session")
def tiny_zero_model(tmp_path_factory, tiny_encoder):
    """A joint model of es_ancora, whose made-up corpus has zeros, and of en_gum."""
    from crac.training.pipeline import train

    data = tiny.write_treebanks(tmp_path_factory.mktemp("zeros"), ["en_gum", "es_ancora"], 20)
    out = tmp_path_factory.mktemp("model")
    train(tiny.recipe(tiny_encoder, "stages=[joint,calibrate]", "joint.steps=250"), data, out)
    return out


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on the loopback address, and an empty cache."""
    from tests.hub import serving_hub

    with serving_hub(tmp_path / "cache", monkeypatch) as served:
        yield served
