"""The `-s` that makes a possessive of a name in German, Dutch and Norwegian."""

from dataclasses import replace

from crac.inference.api.rewriting.languages.rules import Rules
from crac.inference.api.rewriting.passage import Span
from crac.inference.api.rewriting.phrases import Phrase


class WithGenitives(Rules):
    def phrase(self, span: Span) -> Phrase | None:
        """A name loses its genitive ending, and is of no use if the ending may be its own."""
        phrase = super().phrase(span)
        if phrase is None or not phrase.is_bare_name or not self._may_be_genitive(phrase):
            return phrase
        passage = self.passage
        is_possessor = passage.opens_mention(phrase.start, span.end)
        if is_possessor or passage.forms[phrase.end - 1][:-1] in passage.vocabulary:
            return replace(phrase, words=(*phrase.words[:-1], phrase.words[-1][:-1]))
        return None

    def _may_be_genitive(self, phrase: Phrase) -> bool:
        passage, last = self.passage, phrase.end - 1
        form, after = passage.forms[last], passage.near(last, 1)
        if not form.endswith("s") or form.endswith(("ss", "us", "is")):
            return False
        if form in self.grammar.name_genders or not passage.spelt[last][-1].islower():
            return False
        if form[:-1] in passage.vocabulary and len(form) > 4:
            return True
        if self.grammar.rules != "german":
            return passage.is_content(after)
        follows_noun = passage.is_capitalised(phrase.start, -1) and not passage.opens(
            phrase.start - 1
        )
        has_adjective = passage.is_content(after) and after.endswith(("e", "em", "en", "er", "es"))
        precedes_noun = passage.is_capitalised(last, 1)
        return follows_noun or precedes_noun or (has_adjective and passage.is_capitalised(last, 2))

    def genitive(self, name: str) -> str:
        return name + ("'" if name.endswith(("s", "ß", "x", "z")) else "s")

    def is_simple_name(self, phrase: Phrase) -> bool:
        """Not `Anna und Tom` or `Annas Hund`, which take no further ending."""
        has_possessor = self.passage.is_mention(phrase.start)
        is_owned = has_possessor and len(phrase.words) > 1 and phrase.words[0].endswith("s")
        is_plain = phrase.is_bare_name and not phrase.is_coordinated and not is_owned
        return is_plain and phrase.words[-1][-1].isalpha()
