"""Detecting a text's language, with py3langid."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from crac.corpus.catalog import load_treebanks
from crac.corpus.document import Document
from crac.corpus.text.languages import AUTO, language_code
from crac.corpus.text.offsets import from_text

_SAMPLES, _SAMPLE_WORDS, _WORD_CHARACTERS = 4, 100, 200
# A few words fit many languages. These log odds favour those that people are likely to mean.
_POPULATION_WEIGHT, _LEAST_POPULATION, _TREEBANK_BONUS = 1.5, 100_000, 2.0


def text_language(text: str, language: str | None, *, markdown: bool = False) -> str | None:
    """`language`, or for AUTO that of the text; None if the text shows none."""
    if language != AUTO:
        return language
    if markdown:
        return with_language(from_text(text, markdown=True), AUTO).language
    return _detect(text.split())


def with_language(document: Document, language: str | None) -> Document:
    """The document in `language`, or for AUTO in that of its words."""
    if language == AUTO:
        prose = [word.form for word in document.words if not (word.is_empty or word.is_verbatim)]
        language = _detect(prose)
    return replace(document, language=language)


def _detect(words: Sequence[str]) -> str | None:
    """A long text is judged by passages from all through it, and no text by its addresses."""
    step = max(_SAMPLE_WORDS, math.ceil(len(words) / _SAMPLES))
    text = " ".join(
        word[:_WORD_CHARACTERS]
        for start in range(0, len(words), step)
        for word in words[start : start + _SAMPLE_WORDS]
        if not ("://" in word or "@" in word or word.startswith("www."))
    )
    if not text.isprintable():
        text = "".join(c for c in text if not unicodedata.category(c).startswith("C"))
    identifier, priors = _identifier()
    ranking = identifier.rank(text)
    if ranking[0][1] == ranking[-1][1] or not any(map(str.isalpha, text)):
        return None
    return language_code(max(ranking, key=lambda pair: pair[1] + priors[pair[0]])[0])


@cache
def _identifier() -> tuple[Any, dict[str, float]]:
    import langcodes
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    with_treebank = {treebank.language for treebank in load_treebanks().values()}
    return identifier, {
        label: _POPULATION_WEIGHT
        * math.log(max(langcodes.get(label).speaking_population(), _LEAST_POPULATION))
        + _TREEBANK_BONUS * (language_code(label) in with_treebank)
        for label in identifier.labels
    }
