"""Documents with given entities, from the brackets of `crac.corpus.formats.passages`."""

from crac.corpus.document import Entity, Mention, mention_order
from crac.corpus.formats.passages import parse_passage
from crac.corpus.zeros import Zero, with_zeros
from crac.inference.api.rewriting import replace_pronouns


def marked(line, language="en", relation="nsubj"):
    """A `∅` after a word is a predicted zero of the first entity."""
    document = parse_passage(line.replace("∅", ""), language, "case")
    if "∅" not in line:
        return document
    end = len(parse_passage(line[: line.index("∅")], language, "start").text)
    (verb,) = (n for n, word in enumerate(document.words) if word.offsets[1] == end)
    document = with_zeros(document, [Zero(verb, relation)])
    first, *others = document.entities
    mentions = sorted([*first.mentions, Mention((verb + 1,), verb + 1)], key=mention_order)
    return document.with_entities((Entity(tuple(mentions)), *others))


def resolved(line, language="en", **options):
    return replace_pronouns(marked(line, language), language=language, **options)
