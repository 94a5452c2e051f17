from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from crac.corpus.document import Word
from crac.errors import CracError
from crac.model.config import AdapterLayout, EncoderConfig
from crac.model.encoder.transformer import Encoder
from crac.model.features.featurise import featurise
from crac.model.features.pieces import Splitter
from crac.model.features.windows import plan_segments
from crac.model.kernels import cpu_has_avx2
from tests import tiny


def load(folder, layers=None, window=512):
    return Encoder(EncoderConfig(name=str(folder), layers=layers, window=window))


@pytest.fixture(scope="module")
def tiny_splitter(tiny_encoder):
    return load(tiny_encoder).splitter


@pytest.fixture(scope="module", params=tiny.ARCHITECTURES)
def folder(request, tmp_path_factory):
    return tiny.write_encoder(tmp_path_factory.mktemp("encoder"), request.param)


def test_a_batch_gives_what_single_windows_give(folder):
    encoder = load(folder, layers=2, window=40)
    segments = featurise(tiny.story(0, 31), encoder.splitter).segments
    assert len(encoder.layers) == 2
    assert len({len(s.windows[0]) for s in segments}) > 1
    together = encoder.encode_windows([segment.windows[0] for segment in segments])
    for segment, batched, pooled in zip(segments, together, encoder(segments), strict=True):
        assert torch.allclose(encoder.encode_windows(segment.windows)[0], batched, atol=1e-4)
        assert torch.allclose(pooled, batched, atol=1e-4)  # every word is one piece here


@pytest.mark.skipif(not cpu_has_avx2(), reason="int8 needs AVX2")
def test_every_family_computes_in_int8_and_follows_its_deltas(folder):
    encoder = load(folder)
    segments = featurise(tiny.story(0), encoder.splitter).segments
    matrices = {n: w for n, w in encoder.weights.items() if f"{encoder.layers_name}.1." in n}
    torch.manual_seed(0)
    delta = {n: 0.2 * torch.randn_like(w) for n, w in matrices.items() if w.ndim == 2}
    found = {}
    for dtype in (torch.float32, torch.int8):
        encoder.set_precision(dtype)
        for name, deltas in [("pretrained", []), ("changed", [delta])]:
            encoder.set_deltas(*deltas)
            found[name, dtype] = encoder(segments)[0]
    change = (found["changed", torch.float32] - found["pretrained", torch.float32]).norm()
    for name in ("pretrained", "changed"):
        assert 0 < (found[name, torch.int8] - found[name, torch.float32]).norm() < 0.15 * change
    encoder.reset()
    assert torch.equal(encoder(segments)[0], found["pretrained", torch.float32])


def test_a_new_adapter_is_the_identity_and_a_trained_one_can_be_switched_off(folder):
    encoder = load(folder)
    segments = featurise(tiny.story(0), encoder.splitter).segments
    plain = encoder(segments)[0]
    adapters = encoder.bottlenecks
    adapters.add("xx_a.b", AdapterLayout(layers=2, width=5), {})
    adapters.activate("xx_a.b")
    assert torch.allclose(encoder(segments)[0], plain, atol=1e-5)
    assert not any(module.training for module in encoder.modules())
    assert not any(parameter.requires_grad for parameter in encoder.parameters())
    shapes = [tuple(p.shape) for p in adapters.trainable("xx_a.b").values()]
    assert shapes == [(5, 32), (5,), (32, 5), (32,)] * 2

    for parameter in adapters.trainable("xx_a.b").values():
        parameter.normal_()
    assert not torch.allclose(encoder(segments)[0], plain, atol=1e-2)
    adapters.activate(None)
    assert torch.allclose(encoder(segments)[0], plain, atol=1e-5)


def test_a_window_as_long_as_the_encoder_allows_fits(folder):
    encoder = load(folder, window=100)
    (hidden,) = encoder.encode_windows([np.full(encoder.splitter.window, 7)])
    assert len(hidden) == encoder.splitter.window >= 61


def test_every_word_gets_pieces_and_none_is_special(tiny_encoder):
    forms = ["[SEP]", "[MASK]", "\u200b", "x" * 5000, "\ud800", "Anna"]
    words = [*map(Word, forms), Word("_", is_empty=True)]
    pieces, counts = load(tiny_encoder).splitter.split(words)
    assert counts.min() == 1 and counts.max() == 16 and counts.sum() == len(pieces)
    assert not {0, 2, 3, 4} & set(pieces[:-1])
    assert pieces[-1] == 4  # a zero is masked


@given(
    st.lists(st.lists(st.integers(1, 8), min_size=1, max_size=12), max_size=12), st.integers(8, 40)
)
def test_windows_hold_every_piece_once_and_cut_only_overlong_sentences(sentences, limit):
    counts = np.array([n for sentence in sentences for n in sentence], dtype=np.int64)
    numbers = np.repeat(np.arange(len(sentences)), [len(s) for s in sentences] or 0)
    segments = plan_segments(np.arange(counts.sum()), counts, numbers, limit)
    windows = [window for segment in segments for window in segment.windows]
    assert [piece for window in windows for piece in window] == list(range(counts.sum()))
    assert all(0 < len(window) <= limit for window in windows)
    assert [w for s in segments for w in range(s.start, s.end)] == list(range(len(counts)))
    for segment in segments:
        assert segment.start == 0 or numbers[segment.start - 1] != numbers[segment.start]
        if len(segment.windows) > 1:
            assert numbers[segment.start] == numbers[segment.end - 1]
            assert counts[segment.start : segment.end].sum() > limit


def test_features_never_depend_on_the_annotation(tiny_encoder):
    splitter, story = load(tiny_encoder).splitter, tiny.story(3)
    blind = featurise(replace(story, entities=()), splitter)
    assert np.array_equal(featurise(story, splitter).columns, blind.columns)


@given(
    st.lists(
        st.tuples(st.integers(0, 9), st.sampled_from("\xad\u200b\u200c\u200e\u2060")), min_size=1
    )
)
def test_invisible_characters_in_tokens_do_not_change_the_features(tiny_splitter, insertions):
    story = tiny.story(3)
    words = list(story.words)
    for number, (place, character) in zip(range(len(words)), insertions, strict=False):
        form = words[number].form
        words[number] = replace(words[number], form=form[:place] + character + form[place:])
    clean, other = (
        featurise(d, tiny_splitter) for d in (story, replace(story, words=tuple(words)))
    )
    assert other.forms == clean.forms
    assert np.array_equal(other.columns, clean.columns)
    assert np.array_equal(other.pieces, clean.pieces)


def test_no_space_is_put_before_a_word_of_a_script_without_spaces():
    pieces = ["<unk>", "▁", "▁a", "▁他", "他", "。"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    ids, _ = Splitter(tokenizer, 64).split([*map(Word, ["他", "。", "a"])])
    assert [pieces[number] for number in ids] == ["他", "。", "▁a"]


def test_a_missing_encoder_is_one_message(tmp_path):
    with pytest.raises(CracError, match="cannot load the encoder"):
        load(tmp_path / "absent")


def test_too_many_layers_are_refused(tiny_encoder):
    with pytest.raises(CracError, match=r"layers is 8, but .* has 3"):
        load(tiny_encoder, layers=8)


def test_pickled_weights_are_not_opened(tmp_path):
    folder = tiny.write_encoder(tmp_path)
    torch.save(load(folder).transformer.state_dict(), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(CracError, match="safetensors"):
        load(folder)


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta"])
def test_a_folder_without_a_tokenizer_is_one_message(tmp_path, architecture):
    (tiny.write_encoder(tmp_path, architecture) / "tokenizer.json").unlink()
    with pytest.raises(CracError, match="no tokenizer"):
        load(tmp_path)


def test_t5_never_runs_in_fp16(folder):
    encoder = load(folder)
    encoder.set_precision(torch.float16)
    assert (encoder.dtype == torch.float32) == (encoder.transformer.config.model_type == "mt5")
