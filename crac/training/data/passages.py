"""Short everyday texts from conf/passages, which teach what the treebanks' long ones do not."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from crac.corpus.formats.passages import read_passages
from crac.inference.routing import choose_route
from crac.model.features.columns import Col
from crac.model.features.featurise import featurise, fold
from crac.model.features.pieces import Splitter
from crac.resources import CONF
from crac.source import Source
from crac.training.data.examples import Example
from crac.training.data.gold import TrainingDocument, gold_mentions

PASSAGES = CONF / "passages"
_RAREST_PRONOUN = 3


@dataclass(frozen=True)
class Bundle:
    """Several passages that count as one example, as together they are as long as one."""

    examples: Sequence[Example]

    def __str__(self) -> str:
        return "passages " + ", ".join(example.document.id for example in self.examples)


def load_passages(
    splitter: Splitter, treebanks: Collection[str], excluded: Collection[str]
) -> list[TrainingDocument]:
    """Each counts as a document of the treebank that will serve its language."""
    passages = []
    for path in sorted(PASSAGES.glob("*.txt")):
        if (language := path.stem) in excluded:
            continue
        treebank = choose_route(treebanks, None, language).treebank or ""
        for document in read_passages(Source.from_path(path), language):
            features = featurise(document, splitter)
            mentions = gold_mentions(document, features.columns[:, Col.SENTENCE])
            passages.append(
                TrainingDocument(treebank, document.id, features, mentions, has_heads=True)
            )
    return passages


def pronouns_in(documents: Sequence[TrainingDocument]) -> set[str]:
    """Words in lower case that often refer back by themselves, and seldom introduce an entity."""
    refers_back: Counter[str] = Counter()
    introduces: Counter[str] = Counter()
    for document in documents:
        seen = set()
        for first, last, _, entity in document.mentions.tolist():
            if first == last and (form := document.features.forms[first]).islower():
                (refers_back if entity in seen else introduces)[fold(form)] += 1
            seen.add(entity)
    return {
        form
        for form, count in refers_back.items()
        if count >= _RAREST_PRONOUN and 2 * count >= introduces[form]
    }
