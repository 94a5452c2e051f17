"""Resolved text: a document's text with what its pronouns refer to spelt out.

`passage` holds the words, `phrases` finds what in a mention can stand elsewhere, and `referents`
ranks an entity's phrases. `replacing` and `brackets` are the two styles.
"""

import warnings
from collections.abc import Collection

from crac.corpus.document import Document, Mention
from crac.corpus.pronouns import Grammar
from crac.corpus.text.offsets import with_text
from crac.errors import CracError
from crac.inference.api.rewriting.brackets import bracket_edits
from crac.inference.api.rewriting.edits import apply_edits
from crac.inference.api.rewriting.languages import choose_grammar, rules_for
from crac.inference.api.rewriting.languages.rules import Rules
from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.referents import find_referents
from crac.inference.api.rewriting.replacing import Replacer

STYLES = ("replace", "brackets")


class UnsupportedLanguageWarning(UserWarning):
    """There are no rules for replacing this language's pronouns."""


def replace_pronouns(
    document: Document,
    *,
    language: str | None = None,
    pronouns: Collection[str] = (),
    style: str = "replace",
    descriptions: bool = False,
) -> str:
    """`pronouns` are further casefolded forms that should never stand in for a pronoun."""
    if style not in STYLES:
        raise CracError(f"style must be 'replace' or 'brackets', not {style!r}")
    passage = _passage(document, language, pronouns)
    if style == "replace" and passage.grammar.rules is None:
        _warn(passage.grammar)
        return passage.text
    rules = rules_for(passage)
    referents = [r for spans in passage.entities for r in find_referents(rules, spans)]
    replacer = Replacer(rules, referents)
    if style == "brackets":
        return apply_edits(passage.text, bracket_edits(replacer, descriptions))
    return apply_edits(passage.text, replacer.edits(descriptions))


def main_mentions(
    document: Document, *, language: str | None = None, pronouns: Collection[str] = ()
) -> list[Mention]:
    """For each entity its name, or else its first description, or else its first mention."""
    rules = rules_for(_passage(document, language, pronouns))
    mains = []
    for spans in rules.passage.entities:
        mains.append(_main(rules, spans).mention if len(spans) > 1 else spans[0].mention)
    return mains


def _main(rules: Rules, spans: list[Span]) -> Span:
    """Some treebanks put a preposition in a mention. A like one without it comes first."""
    referent = find_referents(rules, spans)[0]
    if not referent.phrases:
        return spans[0]
    best, grammar = referent.phrases[0], rules.grammar

    def is_governed(span: Span) -> bool:
        first = rules.passage.forms[span.start]
        return first in grammar.prepositions or first in grammar.contractions

    alike = (p.span for p in (best, *referent.in_order) if p.words[-1] == best.words[-1])
    return next((span for span in alike if not is_governed(span)), best.span)


def _passage(document: Document, language: str | None, pronouns: Collection[str]) -> Passage:
    grammar = choose_grammar(document, language or document.language)
    return Passage(with_text(document), grammar, pronouns)


def _warn(grammar: Grammar) -> None:
    if grammar.language:
        message = (
            f"nothing is replaced, as there are no rules for the language '{grammar.language}'; "
            "the style 'brackets' works in every language"
        )
        warnings.warn(message, UnsupportedLanguageWarning, stacklevel=4)
