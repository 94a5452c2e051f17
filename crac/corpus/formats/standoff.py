"""From an annotation tool's spans, labels and relations to entities.

Each project names its own labels and relations, so their meaning is judged by their names. The
patterns are model-written.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from crac.corpus.document import Document, Mention
from crac.corpus.formats.notes import Notes, listed
from crac.corpus.formats.placing import Span, place, span_order, with_clusters

_COREFERENCE = re.compile(
    r"\b(?:[ck]o ?rr?ef|(?:ana|[ck]ata)(?:ph|f)[oe]r|ident(?!if)|equiv|alias|appos|ante[cz]eden"
    r"|pronom|pronoun|(?:ana|cata|same|is same|equals?|ref|refers?|refers?to|referen(?:t|ce))\b"
    r"|same(?:as|entity|referent)|кореф|анафор)|共指|指代|照応|共参照|상호 ?참조"
)
_OTHER = re.compile(
    r"\b(?:bridg|split|part|sub ?set|super ?set|member|element|instance|associat|mero|near"
    r"|quasi|non|not\b|no\b|notcoref|same (?!as\b|entity|referent|person|thing))"
)
_MEANINGLESS = re.compile(r"(?:relation|rel|link|arc|chain)?")
_NUMBERED = re.compile(r"(?s)(?:.*\D)?\d+|.+[ _-][A-Z]")
_ENTITY_WORD = re.compile(r"(?:entit\w+|ent|e|cluster|chain|coref\w*|referent|group|character)\b")
_ENTITY_FEATURE = re.compile(  # "entity number" may be singular or plural
    r"(?:(?:coref\w*?|entity) ?)?(?:cluster|chain)(?: ?(?:id|index|number|nr|no))?"
    r"|(?:coref|coreference|entity|group|referent) ?(?:id|index|nr|no)"
)


def is_coreference(relation: str) -> bool:
    """A relation without a type, or with one such as `link`, can mean nothing else."""
    name = _plain(relation)
    return bool(_MEANINGLESS.fullmatch(name)) or names_coreference(relation)


def names_coreference(name: str) -> bool:
    return bool(_COREFERENCE.search(_plain(name))) and not denies_coreference(name)


def denies_coreference(relation: str) -> bool:
    """Whether it is bridging, a split antecedent or the like, as coreference layers also hold."""
    return bool(_OTHER.search(_plain(relation)))


def is_entity_feature(name: str) -> bool:
    """Whether a feature of this name, such as `cluster_id`, tells a span's entity."""
    return bool(_ENTITY_FEATURE.fullmatch(_plain(name)))


@dataclass
class Markup:
    """One document's annotation. Its spans have ids."""

    spans: dict[str, Span] = field(default_factory=dict)
    labels: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    entity_ids: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The feature that tells a span's entity, and its value."""
    links: list[tuple[str, str]] = field(default_factory=list)

    def annotate(self, document: Document, notes: Notes) -> Document:
        """Spans that nothing joins are entities of one mention."""
        spans = {}
        for id, span in self.spans.items():
            if all(start == end for start, end in span.fragments):
                notes.add("empty", span.line, f"{span.name} has no characters, and is left out")
            else:
                spans[id] = span
        document, placed = place(document, list(spans.values()), notes)
        if features := sorted({feature for feature, _ in self.entity_ids.values()}):
            notes.add("features", None, f"each value of {listed(features)} is read as one entity")
        links = [*self.links, *_chained(self.entity_ids), *_chained(self._entity_labels(notes))]
        roots = _roots(self.spans, links)
        clusters: dict[str, set[Mention]] = defaultdict(set)
        for id, mention in zip(spans, placed, strict=True):
            clusters[roots[id]].add(mention)
        # A span that was marked twice is not also an entity of its own.
        linked = {mention for own in clusters.values() if len(own) > 1 for mention in own}
        kept = {frozenset(own) for own in clusters.values() if len(own) > 1 or not own <= linked}
        return with_clusters(document, sorted(kept, key=lambda own: sorted(map(span_order, own))))

    def _entity_labels(self, notes: Notes) -> dict[str, str]:
        """The labels such as `Entity 1`. Beside links, `Person 1` might be a type."""

        def is_entity(label: str) -> bool:
            is_plain = not (self.links or self.entity_ids) or _ENTITY_WORD.match(_plain(label))
            return bool(is_plain and _NUMBERED.fullmatch(label))

        own = {id: sorted(set(filter(is_entity, self.labels[id]))) for id in self.spans}
        # With two such labels, "they" is neither of the two entities.
        names = {id: " + ".join(labels) for id, labels in own.items() if labels}
        if any(a in names and b in names and names[a] != names[b] for a, b in self.links):
            return {}
        if names:
            shown = listed(list(dict.fromkeys(names.values())))
            notes.add("labels", None, f"each of these labels is read as one entity: {shown}")
        return names


def note_missing_links(
    documents: Sequence[Document],
    markups: Iterable[Markup],
    notes: Notes,
    *,
    is_left_out: bool = False,
) -> None:
    entities = [entity for document in documents for entity in document.entities]
    if not entities:
        notes.add("no links", None, "has no mentions" + ", and is left out" * is_left_out)
    elif len(entities) > 1 and all(len(entity.mentions) == 1 for entity in entities):
        labels = Counter(label for m in markups for id in m.spans for label in m.labels[id])
        message = f"no relation joins any of its {len(entities):,} mentions, so all are singletons"
        if labels:
            message += f". Its labels ({listed(list(labels))}) are taken for types; "
            message += "if they are the entities, give each a number, as in Entity_1"
        notes.add("no links", None, message)


def _plain(name: str) -> str:
    """Lower-case words without accents: `corefersWith2` gives `corefers with 2`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)", " ", name[:200])
    name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.lower()))
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name)))


def _chained(names: Mapping[str, str] | Mapping[str, tuple[str, str]]) -> list[tuple[str, str]]:
    """Links between the spans that have one name."""
    ordered = sorted(names, key=lambda id: str(names[id]))
    return [(a, b) for a, b in pairwise(ordered) if names[a] == names[b]]


def _roots(ids: Iterable[str], links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each span, the one that stands for all those linked with it."""
    parents = {id: id for id in ids}

    def root(id: str) -> str:
        while parents[id] != id:
            parents[id] = parents[parents[id]]
            id = parents[id]
        return id

    for one, other in links:
        parents[root(one)] = root(other)
    return {id: root(id) for id in parents}
