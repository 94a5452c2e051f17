"""The batched pass through encoder and heads."""

import numpy as np
import pytest
import torch

from crac.corpus.files.treebanks import find_treebanks
from crac.model.config import AdapterLayout, EncoderConfig
from crac.model.encoder.transformer import Encoder
from crac.model.features.featurise import featurise
from crac.model.heads.batch import Batch, Passage
from crac.model.heads.heads import Heads
from crac.model.model import Model
from crac.training.data.cache import TensorCache
from crac.training.data.corpus import load_corpus
from crac.training.data.encodings import Encodings
from crac.training.data.examples import cut_examples, in_view
from crac.training.data.zero_views import HIDDEN
from crac.training.engine.trainer import Trainer
from crac.training.objective import heads_loss
from crac.training.pipeline import train
from crac.training.unfreezing import EncoderTuning
from tests import tiny
from tests.training.synchronisations import synchronisations


@pytest.mark.parametrize(
    "operation",
    [
        lambda x: x[0].item(),
        lambda x: float(x[0]),
        lambda x: bool(x.any()),
        lambda x: x.tolist(),
        lambda x: x.cpu().numpy(),
        lambda x: x[x > 0],
        lambda x: x[np.array([0])],
        lambda x: x.nonzero(),
        lambda x: x.to("cpu"),
        lambda x: torch.from_numpy(np.ones(1)).to(x.device),
        lambda x: torch.repeat_interleave(x.long()),
        lambda x: torch.as_tensor([1], device=x.device),
    ],
)
def test_the_counter_sees_each_kind_of_synchronisation(operation):
    tensor = torch.ones(3)
    with synchronisations() as found:
        operation(tensor + 1)
    assert len(found) == 1


@pytest.mark.parametrize(
    "settings",
    [
        ["joint.batch=1"],
        ["joint.batch=5", "encoder_training.lora_optimizer=muon"],
        ["joint.batch=3", "model.heads={link_loss: binary, span_attention: true}"],
        ["joint={batch: 2, passages: 0.5}", "model.heads.modifier_features=true"],
    ],
)
def test_a_step_of_any_stage_synchronises_three_times(
    tmp_path, tiny_encoder, monkeypatch, settings
):
    """The encoder takes the batched way that it takes on a GPU."""
    counts, step = {}, Trainer._train

    def counted(self, *arguments):
        with synchronisations() as found:
            loss = step(self, *arguments)
        counts.setdefault(self._job.name, set()).add(tuple(found))
        return loss

    monkeypatch.setattr(Trainer, "_train", counted)
    monkeypatch.setattr(Encodings, "_encode", lambda self, segments: self._encoder(segments))
    monkeypatch.setattr(Encodings, "together", Encodings._encode)
    monkeypatch.setattr("crac.training.data.passages.PASSAGES", tmp_path)
    (tmp_path / "en.txt").write_text("[1 Anna] sees [the lamp]. [1 she] likes [the book].")
    recipe = tiny.recipe(tiny_encoder, "stages=[joint,adapt,tune]", "joint.steps=3", *settings)
    train(recipe, tiny.write_treebanks(tmp_path / "data", ["es_a"]), tmp_path / "run")
    assert counts == {job: {("cpu",) * 3} for job in ("joint", "adapt/es_a", "tune/es_a")}


@pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)
def test_no_encoder_synchronises(tmp_path, architecture):
    folder = tiny.write_encoder(tmp_path, architecture)
    encoder = Encoder(EncoderConfig(name=str(folder), layers=None, window=40))
    segments = featurise(tiny.story(0, 31), encoder.splitter).segments
    with synchronisations() as found:
        encoder(segments)
    assert found == []


@pytest.mark.parametrize(
    "settings",
    [[], ["model.heads={link_loss: binary, span_attention: true, characters: true}"]],
)
def test_a_padded_batch_gives_the_losses_and_gradients_of_its_examples_alone(
    tmp_path, tiny_model, tiny_encoder, settings
):
    model, recipe = Model(tiny_model), tiny.recipe(tiny_encoder, *settings)
    torch.manual_seed(0)
    heads = Heads(recipe.model.heads, model.vocabulary, model.encoder.width).eval()
    files = find_treebanks(tiny.write_treebanks(tmp_path, ["es_a"], n_train=3))["es_a"]
    first, *others = cut_examples(load_corpus(files, model.encoder.splitter, recipe.data).train, 9)
    examples = [first, *(in_view(example, HIDDEN) for example in others)]
    passages = [
        Passage(torch.cat(model.encoder(e.segments)), f.columns, f.forms, row)
        for row, e in enumerate(examples)
        for f in [e.document.features]
    ]

    def run(*batches):
        stats = torch.cat(
            [
                heads_loss(heads, Batch.of(passages[b]), examples[b], recipe.objective)
                for b in batches
            ]
        )
        return [
            stats,
            *torch.autograd.grad(
                stats[:, 0].sum(), list(heads.parameters()), materialize_grads=True
            ),
        ]

    together, alone = run(slice(3)), run(slice(1), slice(1, 2), slice(2, 3))
    assert together[0][:, 1].tolist() == [len(passage.forms) for passage in passages]
    for found, expected in zip(together, alone, strict=True):
        assert (found - expected).norm() <= 1e-3 * expected.norm() + 1e-4


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta"])
@pytest.mark.parametrize(
    ("method", "dtype", "tolerance"),
    [("lora", torch.float32, 1e-3), ("full", torch.float32, 1e-3), ("lora", torch.bfloat16, 0.1)],
)
def test_training_on_a_cpu_has_the_gradients_of_transformers_peft_and_adapters(
    tmp_path, architecture, method, dtype, tolerance
):
    recipe = tiny.recipe(tiny.write_encoder(tmp_path, architecture))
    encoder = Encoder(recipe.model.encoder)
    encoder.bottlenecks.add("a", AdapterLayout(layers=1, width=4), {})
    encoder.bottlenecks.activate("a")
    segments = featurise(tiny.story(0, 20), encoder.splitter).segments
    with EncoderTuning(encoder, method, recipe.encoder_training) as tuning:
        trained = [*tuning.parameters.values(), *encoder.bottlenecks.trainable("a").values()]
        for parameter in trained:
            parameter.requires_grad_(True).data.add_(torch.randn_like(parameter), alpha=0.1)
        pull = torch.randn(100, encoder.width)

        def run(encode):
            words = torch.cat(encode(segments))
            gradients = torch.autograd.grad(words, trained, pull)
            return words, torch.cat([gradient.flatten() for gradient in gradients])

        expected = run(encoder)
        encodings = Encodings(encoder, dtype, recipe, TensorCache(0.01), tuning.lora)
        first, cached = run(encodings), run(encodings)
    for found, again, exact in zip(first, cached, expected, strict=True):
        assert (found - exact).norm() < tolerance * exact.norm()
        assert torch.equal(found, again)
