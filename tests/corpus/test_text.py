import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.document import Document, Sentence, Word
from crac.corpus.formats.text import format_text
from crac.corpus.text import words
from crac.corpus.text.invisible import readable
from crac.corpus.text.offsets import encodable, from_text, from_tokens, with_text

PIECES = [*"aB.,!\"«»(-' \n\t\xa0\u200b\u200d\u0301\ufeff😀🇩", "\r\n", "Dr.", "\ud83d", "x" * 120]
PIECES += ["Al: ", "I", "他是", "。", "a.com/"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


def split(text, language="en"):
    document = from_text(text, language=language)
    return [" ".join(w.form for w in document.words[s.start : s.end]) for s in document.sentences]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ca", "L'Anna va venir. Riu.", ["L' Anna va venir .", "Riu ."]),
        ("cs", "Byl tu např. Jan. Šel 5. května.", ["Byl tu např. Jan .", "Šel 5 . května ."]),
        (
            "de",
            "Er kam am 3. Mai. »Gut!« rief sie.",
            ["Er kam am 3. Mai .", "» Gut ! « rief sie ."],
        ),
        ("en", 'Mr. Li didn\'t. "Go!" he said.', ["Mr. Li did n't .", '" Go ! " he said .']),
        ("es", "Los EE. UU. ganan. ¿Vienes?", ["Los EE. UU. ganan .", "¿ Vienes ?"]),
        ("fr", "L'ami rit. « Oui. » Il part.", ["L' ami rit .", "« Oui . »", "Il part ."]),
        ("hu", "Jött kb. tíz. Ő is.", ["Jött kb. tíz .", "Ő is ."]),
        ("lt", "Atėjo kun. Jonas. Jis tyli.", ["Atėjo kun. Jonas .", "Jis tyli ."]),
        ("no", "Han så bl.a. Ola. Hun lo.", ["Han så bl.a. Ola .", "Hun lo ."]),
        ("nn-NO", "Han såg bl.a. Ola. Ho lo.", ["Han såg bl.a. Ola .", "Ho lo ."]),
        ("pl", "Był tu np. Jan. On śpi.", ["Był tu np. Jan .", "On śpi ."]),
        ("ru", "Он жил в г. Москве. Да.", ["Он жил в г. Москве .", "Да ."]),
        ("tr", "Doç. Ali geldi. O güldü.", ["Doç. Ali geldi .", "O güldü ."]),
        (None, "Dr. Rossi è qui. Ride.", ["Dr. Rossi è qui .", "Ride ."]),
        ("ja", "Dr. Sato came. He left.", ["Dr. Sato came .", "He left ."]),
    ],
)
def test_languages(language, text, expected):
    assert split(text, language) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \r\n\t\u200b", []),
        ("Hello", ["Hello"]),
        ("\x1b[1;31mRed\x1b[0m ink", ["Red ink"]),
        ("It rains. No stop", ["It rains .", "No stop"]),
        ("all small. it ends", ["all small .", "it ends"]),
        ("A title\n \nA wrapped\nline.", ["A title", "A wrapped line ."]),
        ("We 👨‍👩‍👧 met👍🏽 🇩🇪🇫🇷", ["We 👨‍👩‍👧 met 👍🏽 🇩🇪 🇫🇷"]),
        ("A cafe\u0301. It shut.", ["A cafe\u0301 .", "It shut ."]),
        ("a\xa0b\u200bc soft\xadly \u200d", ["a bc softly"]),
        ("Cut \ud83d off", ["Cut \ufffd off"]),
        ("See (" + "x" * 5000 + ").", ["See ( " + "x" * 5000 + " ) ."]),
        ("word " * 1500, [" ".join(["word"] * 1500)]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_odd_input(text, expected):
    assert split(text) == expected


@given(TEXTS)
def test_words_cover_what_is_visible_at_exact_offsets(text):
    document = from_text(text, language="en")
    assert document.text == text
    position, gaps = 0, ""
    for word in document.words:
        start, end = word.offsets
        assert position <= start < end
        assert word.form.split() == readable(encodable(text[start:end])).text.split()
        assert word.is_verbatim or word.form.split() == [word.form]
        gaps, position = gaps + text[position:start], end
    assert not readable(gaps + text[position:]).text.strip()
    numbers = [n for s in document.sentences for n in range(s.start, s.end)]
    assert numbers == list(range(len(document.words)))
    assert all(s.start < s.end for s in document.sentences)


@given(TEXTS)
def test_line_ends_do_not_change_the_words(text):
    text = text.replace("\r", "")
    assert split(text) == split(text.replace("\n", "\r\n")) == split(text.replace("\n", "\r"))


@pytest.mark.parametrize(
    "word", ["!" * 99_000, "(" * 50_000 + "a", "a." * 40_000, "😀" * 50_000], ids=len
)
def test_a_pathological_word_is_split_only_at_its_ends(word):
    forms = [w.form for w in from_text(word, language="en").words]
    assert "".join(forms) == word
    assert len(forms) <= 17


def test_a_paragraph_may_pass_spacys_max_length():
    document = from_text(("Abcdefghij" * 9 + " ended. ") * 11_000, language="en")
    assert len(document.text) > 1_000_000
    assert len(document.sentences) == 11_000


def test_the_vocabulary_is_bounded_even_under_threads(monkeypatch):
    monkeypatch.setattr(words, "_MAX_VOCABULARY", 1500)
    texts = [" ".join(f"w{n}x{i}" for i in range(300)) for n in range(12)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: split(text, None), texts)) == [[t] for t in texts]
    assert len(words._pipelines["xx"].vocab) <= 1800


def test_sentences_know_their_lines():
    assert [s.line for s in from_text("One.\nTwo. Three.\n\nFour.").sentences] == [1, 2, 2, 4]


def test_tokens_are_found_in_a_text_only_if_they_spell_it():
    found = from_tokens([["Hi", ","], [], ["you"]], text=" Hi,\nyou")
    assert [w.offsets for w in found.words] == [(1, 3), (3, 4), (5, 8)]
    assert [(s.start, s.end) for s in found.sentences] == [(0, 2), (2, 3)]
    assert from_tokens([["Hi", "you"]], text="Hi, you").text == "Hi you"


def test_a_text_is_spelt_without_zeros():
    words = (Word("_", is_empty=True), Word("Vino", space_after=False), Word("."), Word("Sí"))
    document = with_text(Document("d", words, (Sentence(0, 3), Sentence(3, 4))))
    assert [w.offsets for w in document.words] == [(0, 0), (0, 4), (4, 5), (6, 8)]
    assert format_text([document, document]) == "Vino.\nSí\n\nVino.\nSí\n"


def test_importing_the_readers_and_the_library_is_light():
    code = "import sys, crac, crac.corpus.formats.table; crac.Resolver; "
    code += "print({'spacy', 'torch'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
