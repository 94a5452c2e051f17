"""Random keys and responses over one text, with nested, crossing and gapped mentions."""

from hypothesis import strategies as st

from crac.corpus.document import Document, Entity, Mention, Sentence, Word
from tests.scoring.notation import parse

TEXT = Document("d", tuple(map(Word, "abcdefghijkl")), (Sentence(0, 7), Sentence(7, 12)))

matches = st.sampled_from(["head", "partial", "exact"])
_spans = st.builds(
    lambda start, steps: tuple(sorted({min(start + step, 11) for step in steps})),
    st.integers(0, 11),
    st.sets(st.integers(0, 3), min_size=1),
)


@st.composite
def documents(draw):
    entities = {}
    for words in sorted(draw(st.sets(_spans, max_size=12))):
        mention = Mention(words, draw(st.sampled_from(words)))
        entities.setdefault(draw(st.integers(0, 3)), []).append(mention)
    return TEXT.with_entities(tuple(Entity(tuple(mentions)) for mentions in entities.values()))


@st.composite
def documents_with_zeros(draw):
    """Two names, then zeros that stand anywhere among the three words that they depend on."""
    entity, relation = st.integers(1, 3), st.sampled_from(["nsubj", "obj"])
    zeros = st.lists(st.tuples(entity, st.integers(1, 3), relation), max_size=2)
    gaps = [" ".join(f"[{e} ∅>{p}:{r} ]" for e, p, r in draw(zeros)) for _ in range(4)]
    names = f"[{draw(entity)} Ana ] [{draw(entity)} Bo ]"
    return parse("{}\n{} a {} b {} c {}".format(names, *gaps))
