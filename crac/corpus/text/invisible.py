"""Characters that a reader does not see, and that must therefore not change any result."""

from dataclasses import replace

import regex

from crac.corpus.document import Document
from crac.corpus.text.edits import Copy
from crac.source import CR_END

_JOINERS = r"\u200c\u200d\ufe0f\U000e0020-\U000e007f"
_IGNORED = regex.compile(rf"(?V1)[[\p{{Default_Ignorable_Code_Point}}\p{{Cf}}]--[{_JOINERS}]]+")
# Joiners are spelling in the scripts from Arabic to Sinhala, in Burmese and Khmer, and in emoji.
_IDLE_JOINER = regex.compile(
    r"(?:(?<=[\u0620-\u065f\u066e-\u0963\u0970-\u0dff\u1000-\u103f\u1780-\u17d3])[\u200c\u200d]"
    r"|(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})"
    r"|(?<=\p{Extended_Pictographic})\ufe0f|\ufe0f(?=\u20e3)"
    r"|(?<=\U0001f3f4)[\U000e0020-\U000e007f]+)(*SKIP)(*FAIL)"
    rf"|[{_JOINERS}]"
)
_JOINER = regex.compile(f"[{_JOINERS}]")
_BLANK = regex.compile(r"\x1b\[[0-9;]*[mK]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]")
_LINE_BREAK = regex.compile(rf"{CR_END}|[\x85\u2028\u2029]")


def visible(form: str) -> str:
    """A word without soft hyphens, direction marks, zero-width spaces and the like."""
    is_plain = form.isascii() or not (_IGNORED.search(form) or _JOINER.search(form))
    return form if is_plain else _visible(Copy.of(form)).text


def with_visible_forms(document: Document) -> Document:
    """A word that is wholly invisible stays as it is."""
    forms = {form: visible(form) or form for form in {word.form for word in document.words}}
    if all(form == seen for form, seen in forms.items()):
        return document
    return replace(document, words=tuple(replace(w, form=forms[w.form]) for w in document.words))


def readable(text: str) -> Copy:
    """What is visible, with LF for line ends, and a space for a control or a colour code."""
    copy = _visible(Copy.of(text)).sub(_BLANK, " ")
    return copy.sub(_LINE_BREAK, lambda end: "\n\n" if end == "\u2029" else "\n")


def _visible(copy: Copy) -> Copy:
    copy = copy.sub(_IGNORED, "")
    return copy.sub(_IDLE_JOINER, "") if _JOINER.search(copy.text) else copy
