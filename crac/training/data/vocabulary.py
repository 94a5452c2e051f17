"""The lists that a model learns from its training data."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from crac.model.config import Vocabulary
from crac.model.features.columns import Col, tagged_as_pronoun
from crac.model.features.featurise import fold
from crac.training.data.corpus import Corpus

_RAREST_CHARACTER = 6  # "more than five times" (Anikina et al. 2023, section 4.3)
_RAREST_PRONOUN = 3
_LONGEST_UNTAGGED_PRONOUN = 8


def learn_vocabulary(corpora: Sequence[Corpus]) -> Vocabulary:
    characters = Counter(
        character
        for corpus in corpora
        for document in corpus.train
        for character in "".join(document.features.forms)
    )
    return Vocabulary(
        treebanks=tuple(corpus.name for corpus in corpora),
        zero_treebanks=tuple(corpus.name for corpus in corpora if corpus.marks_zeros),
        pronouns=tuple(sorted({form for corpus in corpora for form in _pronouns(corpus)})),
        characters="".join(sorted(c for c, n in characters.items() if n >= _RAREST_CHARACTER)),
    )


def _pronouns(corpus: Corpus) -> set[str]:
    """Forms mostly tagged as pronouns when they are a mention by themselves.

    Without tags: short words, usually in lower case, that are such a mention in many documents.
    """
    alone: Counter[str] = Counter()
    pronominal: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    everywhere: Counter[str] = Counter()
    is_tagged = any(document.features.columns[:, Col.UPOS].any() for document in corpus.train)
    for document in corpus.train:
        forms, columns = document.features.forms, document.features.columns
        single = document.mentions[document.mentions[:, 0] == document.mentions[:, 1], 0]
        single = single[columns[single, Col.EMPTY] == 0]
        evidence = (
            tagged_as_pronoun(columns) if is_tagged else np.array([f.islower() for f in forms])
        )
        alone.update(fold(forms[word]) for word in single)
        pronominal.update(fold(forms[word]) for word in single[evidence[single]])
        if not is_tagged:
            documents.update({fold(forms[word]) for word in single})
            everywhere.update(map(fold, forms))
    likely = {f for f, n in pronominal.items() if n >= _RAREST_PRONOUN and 2 * n >= alone[f]}
    return {
        form
        for form in likely
        if is_tagged
        or (
            len(form) <= _LONGEST_UNTAGGED_PRONOUN
            and 4 * alone[form] >= everywhere[form]
            and documents[form] >= 0.08 * len(corpus.train)
            and alone[form] >= sum(alone.values()) / 1000
        )
    }
