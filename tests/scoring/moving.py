"""Perfect responses whose empty nodes stand elsewhere than the key's."""

from crac.corpus.document import ROOT, Document, Entity, Mention, Word

BEFORE, AFTER = -1, 1


def beside_parents(document, side):
    """The document with each empty node straight before or after its first parent."""

    def place(number):
        word = document.words[number]
        if word.is_empty and word.deps[0][0] != ROOT:
            return word.deps[0][0], side
        return number, 0

    order = sorted(range(len(document.words)), key=place)
    new = {ROOT: ROOT} | {old: number for number, old in enumerate(order)}
    words = tuple(
        Word(w.form, is_empty=w.is_empty, deps=tuple((new[p], relation) for p, relation in w.deps))
        for w in map(document.words.__getitem__, order)
    )

    def moved(mention):
        return Mention(tuple(sorted(new[word] for word in mention.words)), new[mention.head])

    entities = tuple(Entity(tuple(map(moved, e.mentions))) for e in document.entities)
    return Document(document.id, words, document.sentences, entities)
