"""Documents from a compact notation, for tests.

A line is a sentence. `[1 the *bird ]` is a mention of entity 1 headed by `bird` (by its first word
without a star), `[1+ ... ]` continues the entity's last mention after a gap, `she/PRON` has a UPOS,
and `∅>2:nsubj` is an empty node that depends on the sentence's second overt word.
"""

from collections import defaultdict
from dataclasses import replace

from crac.corpus.document import Document, Entity, Mention, Sentence, Word


def parse(text, id="d"):
    words, sentences, stack = [], [], []
    entities = defaultdict(list)
    for line_number, line in enumerate(text.strip().splitlines(), 1):
        start, overt, dependencies = len(words), [], {}
        for token in line.split():
            if token.startswith("["):
                mentions = entities[token.strip("[+")]
                if not token.endswith("+"):
                    mentions.append({"words": [], "head": None})
                stack.append(mentions[-1])
            elif token == "]":
                stack.pop()
            else:
                number = len(words)
                for mention in stack:
                    mention["words"].append(number)
                if token.startswith("*"):
                    stack[-1]["head"], token = number, token[1:]
                if token.startswith("∅"):
                    if ">" in token:
                        dependencies[number] = token[2:].split(":")
                    words.append(Word("_", is_empty=True))
                else:
                    form, _, upos = token.rpartition("/")
                    is_tagged = form and upos.isupper()
                    if token in (".", ",") and words:
                        words[-1] = replace(words[-1], space_after=False)
                    words.append(Word(form, upos=upos) if is_tagged else Word(token))
                    overt.append(number)
        for number, (parent, relation) in dependencies.items():
            words[number] = replace(words[number], deps=((overt[int(parent) - 1], relation),))
        sentences.append(Sentence(start, len(words), line=line_number))
    return Document(id, tuple(words), tuple(sentences), tuple(map(_entity, entities.values())))


def _entity(mentions):
    return Entity(
        tuple(
            Mention(tuple(m["words"]), m["words"][0] if m["head"] is None else m["head"])
            for m in mentions
        )
    )
