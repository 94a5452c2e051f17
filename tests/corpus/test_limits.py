import pytest

from crac.corpus import limits
from crac.corpus.text import offsets as text
from crac.corpus.text.offsets import from_text, from_tokens
from crac.errors import InputError


def test_a_sentence_at_the_limit_passes_and_one_word_more_does_not():
    limits.check_limits(from_tokens([["a"] * 20_000]))
    with pytest.raises(InputError, match=r"^f: a sentence has 20,001 words .* 20,000"):
        limits.check_limits(from_tokens([["a"] * 20_001]), "f")


def test_a_word_at_the_limit_passes_and_one_character_more_does_not():
    limits.check_limits(from_tokens([["a" * 100_000]]))
    with pytest.raises(InputError, match=r"^document d: a word has 100,001 characters"):
        limits.check_limits(from_tokens([["a" * 100_001]], id="d"))


def test_too_many_words(monkeypatch):
    document = from_tokens([["a", "b"], ["c"]])
    monkeypatch.setattr(limits, "MAX_DOCUMENT_WORDS", 2)
    with pytest.raises(InputError, match="at least 3 words and the limit is 2"):
        limits.check_limits(document)
    with pytest.raises(InputError, match="at least 3 words"):
        from_text("Hi, you")


@pytest.mark.parametrize(
    ("unit", "count", "message"),
    [
        ("a ", 2_000_001, "f: a document has at least 2,000,001 words"),
        ("a", 100_001, "f:2: a word has 100,001 characters"),
        (" ", 30_000_000, "f: the text has 30,000,001 characters"),
    ],
)
def test_text_is_refused_before_it_is_tokenised(monkeypatch, unit, count, message):
    monkeypatch.delattr(text, "find_sentences")
    with pytest.raises(InputError, match=message):
        from_text("\n" + unit * count, source="f")
