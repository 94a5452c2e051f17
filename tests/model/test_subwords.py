import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from crac.corpus.document import Word
from crac.model.features.pieces import Splitter
from crac.model.features.subwords import LazyUnigram


def description():
    pieces = ["▁", "a", "b", "f", "i", "▁a", "ab", "ba", "▁ab", "bab", "fi", "▁fi", ".", "a."]
    scored = [(piece, -1 - number * 7 % 5) for number, piece in enumerate(pieces)]
    special = ["<s>", "</s>", "<unk>"]
    tokenizer = Tokenizer(models.Unigram([*((s, 0) for s in special), *scored, ("z", -40)], 2))
    tokenizer.add_special_tokens([*special, "<mask>"])
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 1)]
    )
    tokenizer.enable_truncation(2)
    return tokenizer.to_str()


def never():
    pytest.fail("the whole tokenizer was built")


FORMS = st.lists(st.sampled_from([*"abﬁ.他z\xa0", "<s>", "<mask>"]), min_size=1).map("".join)


@given(st.lists(FORMS, max_size=8))
def test_a_short_text_is_split_as_by_the_whole_tokenizer_without_building_it(forms):
    words = [*map(Word, forms), Word("_", is_empty=True)]
    lazy = Splitter(LazyUnigram(json.loads(description()), never), 64)
    whole = Splitter(Tokenizer.from_str(description()), 64)
    assert [a.tolist() for a in lazy.split(words)] == [a.tolist() for a in whole.split(words)]
    assert (lazy.opening, lazy.closing) == (whole.opening, whole.closing) == ([0], [1])


def test_much_text_is_left_to_the_whole_tokenizer():
    lazy = LazyUnigram(json.loads(description()), partial(Tokenizer.from_str, description()))
    few = lazy.ids([" abab a."])
    assert "tokenizer" not in vars(lazy)
    assert lazy.ids([" abab a."] * 5000) == few * 5000
    assert "tokenizer" in vars(lazy)


def test_only_a_unigram_model_without_added_words_fits(tiny_encoder):
    assert LazyUnigram.fits(json.loads(description()))
    assert not LazyUnigram.fits(json.loads((tiny_encoder / "tokenizer.json").read_bytes()))
    extended = Tokenizer.from_str(description())
    extended.add_tokens(["abba"])
    assert not LazyUnigram.fits(json.loads(extended.to_str()))
