import random
from difflib import SequenceMatcher

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.formats import realignment
from crac.corpus.formats.realignment import realign


def placed(answer, text):
    """The numbers of each token's words. A line of the text is a sentence."""
    words, starts = [], set()
    for line in text.splitlines():
        starts.add(len(words))
        words += line.split()
    return [list(place) for place in realign(answer.split(), words, starts)]


@pytest.mark.parametrize(
    ("answer", "text", "expected"),
    [
        ("a c", "a b c", [[0], [2]]),
        ("a x b", "a b", [[0], [], [1]]),
        ("a x c", "a b c", [[0], [1], [2]]),
        ("A B", "x a b", [[1], [2]]),
        ("sale del bar", "sale de el bar", [[0], [1, 2], [3]]),
        ("a her mana b", "a hermana b", [[0], [1], [1], [2]]),
        ("a colour b", "a very odd color b", [[0], [3], [4]]),
        ("Ana's dog.", "Ana 's dog .", [[0, 1], [2, 3]]),
        ("", "a b", []),
    ],
)
def test_tokens_find_their_words(answer, text, expected):
    assert placed(answer, text) == expected


def test_a_whole_sentence_is_dropped_or_added_rather_than_parts_of_two():
    assert placed("The cat sat .", "The dog ran .\nThe cat sat .") == [[4], [5], [6], [7]]
    assert placed("It fell . The cat sat on it .", "It fell .\nHe ran .\nThe cat sat on it .")[
        :4
    ] == [[0], [1], [2], [6]]
    assert placed("so . . a b c d", "so .\n. y .\n. a b c d")[2] == [5]
    assert placed("The dog ran . The cat", "The cat") == [[], [], [], [], [0], [1]]


FORMS = st.lists(st.sampled_from(["a", "b", "ab", "B", "c", ".", ""]), max_size=30)


@given(FORMS, FORMS, st.sets(st.integers(0, 30)))
def test_any_tokens_stay_in_order_and_inside_the_text(tokens, words, starts):
    places = realign(tokens, words, starts)
    numbers = [word for place in places for word in place]
    assert len(places) == len(tokens)
    assert numbers == sorted(numbers) and set(numbers) <= set(range(len(words)))


def test_a_long_document_is_aligned_in_small_pieces(monkeypatch):
    sizes = []

    def matcher(junk, a, b, autojunk):
        sizes.append(len(a) * len(b))
        return SequenceMatcher(junk, a, b, autojunk)

    monkeypatch.setattr(realignment, "SequenceMatcher", matcher)
    generator = random.Random(0)
    words = [f"w{int(2000 ** generator.random())}" for _ in range(10_000)]
    kept = [n for n in range(len(words)) if n % 50 and not 3000 < n < 6000]
    tokens = [words[n] for n in kept] + ["again", "and"] * 1000
    places = realign(tokens, words, {0})
    assert sum(place != range(n, n + 1) for place, n in zip(places, kept, strict=False)) < 10
    assert not any(places[len(kept) :])
    assert max(sizes, default=0) <= 100_000


def test_a_text_without_unique_phrases_is_aligned_window_by_window():
    words = ["Ana", "came", "home", ".", "She", "sat", "down", "."] * 200
    kept = [n for n in range(len(words)) if n % 400 != 201]
    places = realign([words[n] for n in kept], words, set(range(0, len(words), 4)))
    assert places == [range(n, n + 1) for n in kept]
