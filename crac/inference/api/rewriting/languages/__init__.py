"""The rules that fit a phrase into a pronoun's place, with a module for each kind of language."""

from crac.corpus.document import Document
from crac.corpus.pronouns import GRAMMARS, Grammar
from crac.corpus.text.tokenizer import base_language
from crac.inference.api.rewriting.languages.declined import Declined
from crac.inference.api.rewriting.languages.dutch import Dutch
from crac.inference.api.rewriting.languages.english import English
from crac.inference.api.rewriting.languages.german import German
from crac.inference.api.rewriting.languages.norwegian import Norwegian
from crac.inference.api.rewriting.languages.romance import Romance
from crac.inference.api.rewriting.languages.rules import Rules
from crac.inference.api.rewriting.passage import Passage
from crac.inference.api.rewriting.spelling import fold

_RULES: dict[str | None, type[Rules]] = {
    "declined": Declined,
    "dutch": Dutch,
    "english": English,
    "german": German,
    "norwegian": Norwegian,
    "romance": Romance,
    None: Rules,
}
_SAMPLE = 500


def rules_for(passage: Passage) -> Rules:
    return _RULES[passage.grammar.rules](passage)


def choose_grammar(document: Document, language: str | None) -> Grammar:
    """Without a language, the one whose lists have the most of the pronouns and small words."""
    if code := base_language(language):
        return GRAMMARS.get(code) or Grammar(language=code)
    forms = [fold(word.form) for word in document.words[:_SAMPLE]]
    single = [m.start for m in document.mentions if len(m.words) == 1][:_SAMPLE]
    pronouns = [fold(document.words[word].form) for word in single]

    def fit(grammar: Grammar) -> tuple[int, bool]:
        known = sum(form in grammar.function_words for form in forms)
        personal = sum(form in grammar.third or form in grammar.persons for form in pronouns)
        return known + 2 * personal, grammar.language == "en"

    best = max(GRAMMARS.values(), key=fit)
    return best if fit(best)[0] else Grammar()
