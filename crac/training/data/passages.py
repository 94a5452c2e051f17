"""Short everyday texts from conf/passages, which teach what the treebanks' long ones do not."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from crac.corpus.formats.passages import read_passages
from crac.corpus.pronouns import GRAMMARS
from crac.inference.routing import choose_route
from crac.model.features.columns import Col
from crac.model.features.featurise import featurise, fold
from crac.model.features.pieces import Splitter
from crac.resources import CONF
from crac.source import Source
from crac.training.data.examples import Example
from crac.training.data.gold import TrainingDocument, gold_mentions

PASSAGES = CONF / "passages"
_RAREST_PRONOUN = 2


@dataclass(frozen=True)
class Bundle:
    """Several passages that count as one example, as together they are as long as one."""

    examples: Sequence[Example]

    def __str__(self) -> str:
        return "passages " + ", ".join(example.document.id for example in self.examples)


def load_passages(
    splitter: Splitter, treebanks: Collection[str], excluded: Collection[str]
) -> dict[str, list[TrainingDocument]]:
    """By language. Each counts as a document of the treebank that will serve its language."""
    passages: dict[str, list[TrainingDocument]] = {}
    for path in sorted(PASSAGES.glob("*.txt")):
        if (language := path.stem) in excluded:
            continue
        treebank = choose_route(treebanks, None, language).treebank or ""
        own = passages[language] = []
        for document in read_passages(Source.from_path(path), language):
            features = featurise(document, splitter)
            mentions = gold_mentions(document, features.columns[:, Col.SENTENCE])
            own.append(TrainingDocument(treebank, document.id, features, mentions, has_heads=True))
    return passages


def pronouns_in(passages: dict[str, list[TrainingDocument]]) -> set[str]:
    """The listed pronouns that they use as mentions. A model may know none of their language."""
    counts = Counter(
        form
        for language, documents in passages.items()
        for document in documents
        for first, last in document.mentions[:, :2]
        if first == last and language in GRAMMARS
        if (form := fold(document.features.forms[first])) in GRAMMARS[language].pronouns
    )
    return {form for form, count in counts.items() if count >= _RAREST_PRONOUN}
