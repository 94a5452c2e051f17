"""Each language's pronouns, and what it takes to put a phrase in their place.

The model-written lists are in `conf/grammar/`, and docs/resolved-text.md explains their notation.
"""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from crac.corpus.persons import PERSONS
from crac.resources import CONF
from crac.settings import Settings, load_yaml

Words = Annotated[frozenset[str], BeforeValidator(str.split)]
Patterns = tuple[str, ...]
_NONE: frozenset[str] = frozenset()


class WordOrder(Settings):
    """Where a dropped subject can be spelt out."""

    verbs: dict[str, str]
    """The shapes of finite verbs in the third person, with the genders that each agrees with."""
    others: str = "(?!)"
    """The shape of verbs in another person, and of those that take no subject."""
    auxiliaries: Words = _NONE
    """Finite words that the parent of a zero may follow."""
    proclitics: Words = _NONE
    """Clitics and particles that stand before the verb, and so come after its subject."""
    enclitics: Words = _NONE
    """Clitics that keep the second place in a clause, and so come before the subject."""
    opens_clause: bool = False
    """Whether the subject goes to the start of its clause, not straight before the verb."""
    stays: Patterns = ()


class Grammar(Settings):
    language: str = ""
    rules: Literal["english", "german", "dutch", "norwegian", "romance", "declined"] | None = None
    """None for a language that only has brackets."""

    third: Words = _NONE
    """Third-person pronouns, clitics and possessives."""
    we: Words = _NONE
    """The first and second persons that are not in `PERSONS`, chiefly the plural ones."""
    reflexives: Words = _NONE
    other_pronouns: Words = _NONE

    articles: Words = _NONE
    """The definite ones."""
    demonstratives: Words = _NONE
    possessives: Words = _NONE
    indefinites: dict[str, str] = Field(default_factory=dict)
    """Each indefinite article, with the definite one that takes its place."""
    quantifiers: Words = _NONE
    """Words that open a phrase which cannot be repeated, negative and interrogative ones too."""
    numerals: Words = _NONE
    prepositions: Words = _NONE
    of: Words = _NONE
    contractions: dict[str, str] = Field(default_factory=dict)
    """Each spelt out as its preposition and its article or pronoun."""
    particles: Words = _NONE
    """Words that belong to the name that follows them."""
    conjunctions: Words = _NONE
    """Those that make a plural of two singulars."""
    subordinators: Words = _NONE
    """Words that open a clause, relative pronouns among them."""
    copulas: Words = _NONE
    naming: Words = _NONE
    """Words that, like `called`, come before a name that is given and not used."""
    existentials: Words = _NONE
    """Words that, beside a copula, make the phrase after it a subject."""
    verbs: Words = _NONE
    """Auxiliaries and other frequent forms that show a phrase to be a clause."""
    adverbs: Words = _NONE
    suffixes: str = "(?!)"
    """The shape of what an apostrophe joins to the end of a word."""

    nouns: dict[str, Words] = Field(default_factory=dict)
    """Frequent common nouns and titles, by gender."""
    noun_endings: str = "(?!)"
    """Endings that common nouns have and names do not."""
    names: dict[str, Words] = Field(default_factory=dict)
    """Frequent names whose ending looks like another case or number, by gender."""
    given_names: Words = _NONE
    """In a language without articles, only these keep a capital that the text does not confirm."""
    name_endings: str = "(?!)"
    """So do the words with these endings."""
    articled_names: Words = _NONE
    """Names that cannot be a subject without their article."""
    genders: dict[str, Words] = Field(default_factory=dict)
    """The determiners that go with each gender."""
    endings: dict[str, str] = Field(default_factory=dict)
    """For each gender and case, the shape of a noun."""
    adjectives: dict[str, str] = Field(default_factory=dict)
    """The same for an adjective before it. Without these, a phrase's last word is its head."""
    invariable: str = "(?!)"
    """The shape of a name that is the same in every case."""

    words: dict[str, Words] = Field(default_factory=dict)
    """Further lists, for the patterns and the rules."""
    dummies: Patterns = ()
    """Where a pronoun refers to nothing, whatever it is linked to."""
    stays: Patterns = ()
    """Where only a pronoun is grammatical."""
    replaced: dict[str, str] = Field(default_factory=dict)
    """Where a pronoun is replaced, with the genders and cases that it has there."""
    joins: dict[str, str | None] = Field(default_factory=dict)
    """How a word changes before a phrase, or None if that cannot be known."""
    subjects: WordOrder | None = None

    @cached_property
    def persons(self) -> frozenset[str]:
        """The forms of the first and second person."""
        return self.we | {form for form in PERSONS.get(self.language, ()) if not form.istitle()}

    @cached_property
    def pronouns(self) -> frozenset[str]:
        return self.third | self.persons | self.reflexives | self.other_pronouns

    @cached_property
    def determiners(self) -> frozenset[str]:
        return self.articles | self.demonstratives | self.possessives | set(self.indefinites)

    @cached_property
    def function_words(self) -> frozenset[str]:
        return self.pronouns.union(
            *(self.determiners, self.quantifiers, self.numerals, self.prepositions),
            *(self.contractions, self.conjunctions, self.subordinators, self.copulas),
            *(self.verbs, self.adverbs),
        )

    @cached_property
    def noun_genders(self) -> dict[str, frozenset[str]]:
        return {noun: frozenset(key.split()) for key, own in self.nouns.items() for noun in own}

    @cached_property
    def name_genders(self) -> dict[str, frozenset[str]]:
        return {name: frozenset(key.split()) for key, own in self.names.items() for name in own}


class _Grammars(Mapping[str, Grammar]):
    """A language's file is read when it is first asked for."""

    def __init__(self) -> None:
        self._languages = sorted(path.stem for path in (CONF / "grammar").glob("*.yaml"))

    def __getitem__(self, language: str) -> Grammar:
        if language not in self._languages:
            raise KeyError(language)
        return _load(language)

    def __iter__(self) -> Iterator[str]:
        return iter(self._languages)

    def __len__(self) -> int:
        return len(self._languages)


@cache
def _load(language: str) -> Grammar:
    grammar = load_yaml(Grammar, CONF / "grammar" / f"{language}.yaml")
    return grammar.model_copy(update={"language": language})


GRAMMARS: Mapping[str, Grammar] = _Grammars()
