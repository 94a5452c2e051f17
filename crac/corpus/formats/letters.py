"""Where the letters of a document's words stand in its text, which may hold markup between them."""

from dataclasses import replace

from crac.corpus.document import Document, Word
from crac.corpus.text.detection import text_language
from crac.corpus.text.invisible import visible
from crac.corpus.text.languages import AUTO
from crac.corpus.text.offsets import from_text


def letters(text: str) -> str:
    """Without spaces and invisible characters."""
    return "".join(visible(text).split())


def positions(word: Word, text: str) -> list[int]:
    """The offset of each character of a word's form."""
    position, end = word.offsets or (0, 0)
    found = []
    for character in word.form:
        at = text.find(character, position, end)
        found.append(min(position, end - 1) if at < 0 else at)
        position = max(position, at + 1)
    return found


def tokenised(
    text: str, language: str | None, *, id: str, source: object = None, is_annotated: bool
) -> Document:
    """Annotation must meet the words that prediction finds, so it gets its language's tokeniser."""
    own = text_language(text, language)
    guessed = text_language(text, AUTO) if is_annotated and language is None else None
    return replace(from_text(text, language=own or guessed, id=id, source=source), language=own)


def located(document: Document, text: str) -> Document | None:
    """The document with offsets, if its words are those of the text less its code or Markdown."""
    forms = ["".join(word.form.split()) for word in document.words]
    for markdown in (False, True):
        found = from_text(text, markdown=markdown).words
        if all(forms) and "".join(forms) == "".join("".join(w.form for w in found).split()):
            break
    else:
        return None
    spans: list[tuple[int, int]] = []  # of each character
    for word in found:
        own = [p for p, c in zip(positions(word, text), word.form, strict=True) if not c.isspace()]
        start, end = word.offsets or (0, 0)
        spans += zip([start, *own[1:]], [*(p + 1 for p in own[:-1]), end], strict=True)
    verbatim = {word.offsets for word in found if word.is_verbatim}
    spaced = {(word.offsets or (0, 0))[1] for word in found if word.space_after}
    words, count = [], 0
    for word, form in zip(document.words, forms, strict=True):
        offsets = spans[count][0], spans[count + len(form) - 1][1]
        is_verbatim, is_spaced = offsets in verbatim, offsets[1] in spaced
        words.append(replace(word, offsets=offsets, is_verbatim=is_verbatim, space_after=is_spaced))
        count += len(form)
    return replace(document, words=tuple(words), text=text)
