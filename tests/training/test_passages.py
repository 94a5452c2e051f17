"""Training on everyday passages, and the other things that the `everyday` recipe does."""

import pytest
import torch

from crac.corpus.formats.passages import parse_passage, read_passages
from crac.errors import InputError
from crac.inference.predictor import Predictor
from crac.model.config import Confidence
from crac.model.delta import apply_delta, truncate
from crac.model.features.featurise import featurise
from crac.model.features.pairs import Pairs, describe_mentions
from crac.model.features.spans import Spans
from crac.model.heads.pair_features import modifier_features
from crac.model.model import Model
from crac.model.storage import Shared
from crac.source import Source
from crac.training.data import passages
from crac.training.data.cache import TensorCache
from crac.training.data.encodings import Encodings
from crac.training.pipeline import train
from tests import tiny


def test_the_markup():
    line = r"[1 Tom] met [2 [1 his] aunt] at [the *gate of [the park]].\n[2 She] waved."
    document = parse_passage(line, "en", "d")
    assert document.text == "Tom met his aunt at the gate of the park.\nShe waved."
    assert [[(m.start, m.end, m.head) for m in e.mentions] for e in document.entities] == [
        [(0, 1, 0), (2, 3, 2)],
        [(2, 4, 3), (11, 12, 11)],
        [(5, 10, 6)],
        [(8, 10, 9)],
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[1 Tom came", "not closed"),
        ("Tom] came", "outside every mention"),
        ("[To]m came", "whole words"),
        ("Go [home. Now] go", "crosses the end"),
    ],
)
def test_faulty_markup_is_refused_with_its_line(line, cause):
    with pytest.raises(InputError, match=rf"en.txt:3: .*{cause}"):
        list(read_passages(Source.from_bytes("en.txt", f"# a\n\n{line}".encode()), "en"))


def test_the_bundled_passages_fit_the_tokeniser():
    paths = sorted(passages.PASSAGES.glob("*.txt"))
    counts = [len(list(read_passages(Source.from_path(path), path.stem))) for path in paths]
    assert len(counts) >= 15 and min(counts) >= 50


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[The old bridge] and [the new bridge]", [True, True, True, False]),
        ("[A red car] and [the red car]", [False, False, False, True]),
        ("[Die alte Brücke] an [der alten Brücke]", [False, False, False, True]),
        ("[The old bridge] and [the bridge]", [False, True, False, False]),
        ("[*Room 1011] and [*room 1012]", [True, True, True, False]),
        ("[The old bridge] and [the new house]", [False, False, False, False]),
    ],
)
def test_modifier_features(tiny_model, text, expected):
    document = parse_passage(text, "en", "d")
    columns = featurise(document, Model(tiny_model).encoder.splitter).columns
    spans = Spans(
        *torch.tensor([(m.start, m.end - 1, m.head) for m in document.mentions]).T.numpy()
    )
    pairs = Pairs([describe_mentions(spans, columns, first_word=0, first_index=0)], 1)
    assert modifier_features(pairs, torch.tensor([[[0]]])).flatten().tolist() == expected


def test_passages_encoded_together_do_not_see_each_other(tiny_model, tiny_encoder):
    model = Model(tiny_model)
    segments = [model.featurise(tiny.story(seed, 2)).segments[0] for seed in range(3)]
    encodings = Encodings(
        model.encoder, torch.float32, tiny.recipe(tiny_encoder), TensorCache(0), {}
    )
    for together, alone in zip(encodings.together(segments), encodings(segments), strict=True):
        assert torch.allclose(together, alone, atol=1e-4)


def test_truncating_keeps_the_strongest_directions():
    torch.manual_seed(0)
    delta = {"w:up": torch.randn(20, 6), "w:down": torch.randn(6, 30), "b": torch.ones(3)}
    left, strengths, right = torch.linalg.svd(delta["w:up"] @ delta["w:down"], full_matrices=False)
    cut = truncate(delta, 4)
    expected = left[:, :4] * strengths[:4] @ right[:4]
    assert torch.allclose(apply_delta(torch.zeros(20, 30), "w", cut), expected, atol=0.02)
    assert cut["w:down"].shape == (4, 30) and cut["b"] is delta["b"]


def test_a_trained_model_learns_from_passages(
    tmp_path, tiny_model, tiny_encoder, tiny_data, monkeypatch
):
    """In the made-up corpus, nobody is called `mine`. Excluded languages are not read."""
    (tmp_path / "en.txt").write_text(
        "[1 Anna] sees [2 the lamp]. [1 Mine] likes [2 it]. See [2 yon].\n" * 3
    )
    (tmp_path / "fr.txt").write_text("[ not closed")
    monkeypatch.setattr(passages, "PASSAGES", tmp_path)
    joint = "passages: 0.5, add_modifier_features: true, fit_confidence: true, stored_rank: 3"
    overrides = [f"joint={{{joint}, steps: 40, batch: 2}}", "stages=[joint]", "data.exclude=[fr]"]
    train(tiny.recipe(tiny_encoder, *overrides), tiny_data, tmp_path / "run", base=tiny_model)

    def links_mine(model):
        predictor = Predictor.load(model)
        key = parse_passage("Anna sees the lamp. Mine likes it.", "en", "d")
        (found,) = predictor.predict([key], predictor.route("en_gum"))
        return any({0, 5} <= {m.head for m in e.mentions} for e in found.entities)

    assert links_mine(tmp_path / "run") and not links_mine(tiny_model)
    shared = Shared.read(tmp_path / "run")
    assert "yon" in shared.description.vocabulary.pronouns
    assert shared.description.config.thresholds.confidence != Confidence()
    assert shared.heads["linker.rescorer.modifiers"].shape[0] == 4
    assert {len(t) for key, t in shared.encoder.items() if key.endswith(":down")} == {3}
