import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.text.invisible import visible
from crac.corpus.text.offsets import from_text, from_tokens

INVISIBLE = (
    "\xad\u034f\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\u2066\u2069\ufeff\ufe0f"
)
TEXTS = [
    "Dr. K. Wójcik didn't see plan B. He read https://x.org/it.\r\nIt was `it`.",
    "[10:02] Ana: I won\n[10:03] Bob: **I** lost",
    "# Tom\n\n- [He](/it) left\n- שלום, Иван",
    "他是医生。彼女は来た。",
]


@st.composite
def soiled(draw, text):
    characters = list(text)
    for _ in range(draw(st.integers(1, 12))):
        characters.insert(draw(st.integers(0, len(characters))), draw(st.sampled_from(INVISIBLE)))
    return "".join(characters)


def described(document):
    words = [
        (w.form, w.space_after, w.is_verbatim, visible(document.text[slice(*w.offsets)]))
        for w in document.words
    ]
    return words, document.sentences


@given(st.sampled_from(TEXTS), st.booleans(), st.data())
def test_invisible_characters_do_not_change_words_or_sentences(text, markdown, data):
    clean, other = (
        from_text(own, language="en", markdown=markdown) for own in (text, data.draw(soiled(text)))
    )
    assert described(other) == described(clean)


@pytest.mark.parametrize("word", ["می\u200cروم", "क्\u200dष", "👨\u200d👩\u200d👧", "❤\ufe0f"])
def test_joiners_stay_where_they_are_spelling(word):
    assert [w.form for w in from_text(f"\u200f{word}\u200e").words] == [word]


def test_tokens_are_found_in_a_text_with_or_without_its_invisible_characters():
    text = "\u200eAn\xadna came"
    assert from_tokens([["Anna", "came"]], text=text).words[0].offsets == (1, 6)
    assert from_tokens([["\u200eAn\xadna", "came"]], text=text).words[0].offsets == (0, 6)
