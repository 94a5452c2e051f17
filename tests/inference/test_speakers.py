"""The constraints that speakers put on decoding, under the worst scores that a model can give."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.text.offsets import from_tokens
from crac.inference.decoding.clustering import AntecedentScores, Clustering
from crac.inference.decoding.speakers import Conversation
from crac.inference.predictor import Predictor
from crac.model.features.featurise import _quoted
from crac.model.link_losses.base import IMPOSSIBLE
from crac.model.link_losses.table import LINK_LOSSES
from tests.inference.test_decoding import rows_of


def dialogue(*turns, language="en"):
    """A turn is `speaker>addressee|tokens`. A token with `_` before it is a mention."""
    heads, texts = zip(*(turn.split("|") for turn in turns), strict=True)
    tokens = [text.split() for text in texts]
    document = from_tokens([[token.lstrip("_") for token in own] for own in tokens])
    sentences = tuple(
        replace(sentence, speaker=speaker or None, addressee=addressee or None)
        for sentence, head in zip(document.sentences, heads, strict=True)
        for speaker, _, addressee in [head.partition(">")]
    )
    words = [n for n, token in enumerate(sum(tokens, [])) if token.startswith("_")]  # noqa: RUF017
    return replace(document, sentences=sentences, language=language), words


def entities(document, words, logit, probability=1.0):
    """Every pair of mentions has this logit, or that of a table of them."""
    conversation, clustering = Conversation(document, _quoted(document.words)), Clustering()
    clustering.roles += conversation.roles([(word, word, probability) for word in words])
    earlier = torch.ones(len(words), len(words)).tril(-1).bool()
    logits = torch.where(earlier, torch.as_tensor(logit), IMPOSSIBLE)
    indexes = np.tile(np.arange(len(words)), (len(words), 1))
    clustering.add(
        rows_of(words, words), [AntecedentScores(indexes, logits, LINK_LOSSES["softmax"])]
    )
    return clustering.entity_of


@pytest.mark.parametrize("logit", [-9.0, 9.0])
@pytest.mark.parametrize(
    ("language", "turns", "expected"),
    [
        ("en", ["Ana|_I bought it", "Bob|_I sold it", "Ana|_My loss"], [0, 1, 0]),
        ("en", ["Ana|_Ana : can _you help _me ?", "Bob|_Bob : _I owe _you"], [0, 1, 0, 1, 1, 0]),
        ("en", ["Ana Ruiz|_I asked _Bob", "Bob_Lee|_I told _Ana"], [0, 1, 1, 0]),
        ("de", ["A|_Ich suche _deinen Hut", "B|_Meinen ? Haben _Sie ihn"], [0, 1, 1, 0]),
        ("fr", ["A|_J’ ai _votre clé", "B|_Ma clé ?"], [0, 1, 1]),
        ("ru", ["A|_Я взял _твою книгу", "B|_Мою ?"], [0, 1, 1]),
        (None, ["A|_Jeg så _deg i går", "B|_Jeg så _din hund i dag"], [0, 1, 1, 0]),
        ("en", ["Al|_I ate", "Bo|_I too", "Cy|_Al , did _you pay ?"], [0, 1, 0, 0]),
        ("en", ["Al|_I ate", "Bo|_I too", "Cy|thanks Al . _You paid"], [0, 1, 0]),
        ("en", ["Al|_I ate", "Bo|_I too", "Cy>Al|_you paid"], [0, 1, 0]),
        ("en", ["Al|_I ate", "Bo|_I too", "Cy|_you always do"], [0, 1, 1]),
    ],
)
def test_i_and_you_follow_the_speakers(language, turns, expected, logit):
    assert entities(*dialogue(*turns, language=language), logit) == expected


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (['Ana|_I heard " _I quit "', "Bob|fine"], [0, 1]),  # someone is quoted
        (['Ana|" _I quit , " _I heard', "|Silence", 'Ana|" _I do "'], [0, 1, 0]),  # a narrator
        (["A|_I saw _A"], [0, 1]),
        (["Ana>Bo,Cy|_you came", "Bo|_I did", "Cy|no"], [0, 1]),
    ],
)
def test_what_the_speakers_do_not_tell_is_left_to_the_model(turns, expected):
    assert entities(*dialogue(*turns), -9.0) == expected


@pytest.mark.parametrize("logit", [-9.0, 9.0])
@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["राम|_I won", "रीमा|_I lost"], [0, 1]),
        (["A+|_I won", "A-|_I lost"], [0, 1]),
        (["An\xadna|_I won", "Bo|_I lost", "\u200eAnna|_I know"], [0, 1, 0]),
        (["Me|_Me : _I won", "Mom|_Mom : _you told _me"], [0, 0, 1, 0, 1]),
        (['Ana|_Ana : " _I won .', 'Ana|_I did . "', 'Bo|_Bo : " _I lost "'], [0, 0, 0, 1, 1]),
        (["Ana|_Carl , can _you help ?", "Bob|_I can"], [0, 0, 1]),
        (["Ana|Can _you help , _Carl ?", "Ana|_You must", "Bob|_I can"], [0, 0, 0, 1]),
    ],
)
def test_participants_are_told_apart(turns, expected, logit):
    assert entities(*dialogue(*turns), logit) == expected


@pytest.mark.parametrize(
    ("hearer", "name"), [("Customer", "Carl"), ("B", "Carl"), ("Tom", "Tommy")]
)
def test_a_new_name_may_be_the_other_speakers(hearer, name):
    found = entities(*dialogue(f"{hearer}|_I wait", f"Ana|_{name} , _you are next"), -9.0)
    assert found == [0, 1, 0]


def test_a_plural_you_is_no_single_hearer():
    assert entities(*dialogue("Bo|_I came", "Ana|_you both did"), -9.0) == [0, 1]


def test_a_speaker_is_no_third_person_except_in_a_stage_direction():
    assert entities(*dialogue("Bo|_I think _he left"), 9.0) == [0, 1]
    assert entities(*dialogue("Bo|_I quit ( _he leaves )"), 9.0) == [0, 0]


def test_a_lone_speaker_is_not_their_own_hearer():
    assert entities(*dialogue("Ana|_I thank _you"), 9.0) == [0, 1]


def test_a_form_that_is_also_another_word_must_be_a_likely_mention():
    turns = dialogue("A|_Ich _meine es so", language="de")
    assert (entities(*turns, -9.0, 0.9), entities(*turns, -9.0, 0.1)) == ([0, 0], [0, 1])


@given(st.lists(st.sampled_from("ABC"), min_size=1, max_size=9), st.integers(0, 999))
def test_two_first_persons_corefer_exactly_if_they_have_one_speaker(speakers, seed):
    document, words = dialogue(*(f"{speaker}|_I saw _you and _it" for speaker in speakers))
    logits = 5 * torch.randn(len(words), len(words), generator=torch.manual_seed(seed))
    found = entities(document, words, logits)[::3]
    assert len(set(zip(speakers, found, strict=True))) == len(set(speakers)) == len(set(found))


def test_a_label_is_a_mention_whatever_the_model_finds(tiny_model):
    document, _ = dialogue(
        "Dr. Lee|10:02 Dr. Lee : so", "Bo|Bo : so", "Dr. Lee|Dr. Lee ( low ) : so"
    )
    predictor = Predictor.load(tiny_model)
    (found,) = predictor.predict([document], predictor.route("en_gum"), singletons=False)
    assert [(1, 2), (8, 9)] in [[m.words for m in e.mentions][:2] for e in found.entities]
