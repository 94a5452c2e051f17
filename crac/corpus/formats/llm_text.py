"""The plaintext of the shared task's LLM track: a document a line, with marks after its tokens.

    La|[e1 hermana de Ana|[e2],e1] llegó Compró ##|[e1] pan

`[e1` opens a mention of e1, `e1]` closes the latest open one, and `[e1]` is one of a single token.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from crac.corpus.document import Document
from crac.corpus.formats.base import Format, Losses, ReadOptions
from crac.corpus.formats.fitting import without_crossings
from crac.corpus.formats.llm_skeleton import Answer, Unreadable, read_answers
from crac.corpus.formats.llm_tokens import fit_tokens, token_of, unspaced
from crac.corpus.text.offsets import writable
from crac.source import Source

_MARK = re.compile(r"\[e[0-9]+\]?|e[0-9]+\]")
_BROKEN_MARK = re.compile(rf"{_MARK.pattern}|\|[^|]*[\[\]0-9]")


def read_llm_text(source: Source, options: ReadOptions) -> list[Document]:
    lines = [pair for pair in enumerate(source.read_lines(), 1) if pair[1].strip()]
    return read_answers(source, options, lines, _parse)


def format_llm_text(documents: Iterable[Document]) -> str:
    return writable("".join(_line(document) + "\n" for document in documents if document.words))


def _line(document: Document) -> str:
    marks = defaultdict(list)
    for number, entity in enumerate(document.entities, 1):
        for mention in entity.mentions:
            if len(mention.words) == 1:
                marks[mention.start].append(f"[e{number}]")
            else:
                marks[mention.start].append(f"[e{number}")
                marks[mention.end - 1].append(f"e{number}]")
    return " ".join(
        f"{token}|{','.join(sorted(marks[n]))}" if n in marks else token
        for n, token in enumerate(map(token_of, document.words))
    )


def _parse(line: str, skeleton: Document) -> Answer:
    known = set(map(token_of, skeleton.words))
    written = enumerate(_tokens(line, known), 1)
    tokens = [_split(token, number, known) for number, token in written]
    answer = Answer(skeleton, [form for form, _ in tokens])
    opened: dict[str, list[int]] = defaultdict(list)
    for token, (_, marks) in enumerate(tokens):
        for mark in marks:
            entity = mark.strip("[]")
            starts = opened[entity]
            if mark.startswith("["):
                starts.append(token)
            if not mark.endswith("]"):
                continue
            if starts and not answer.crosses_sentence(starts[-1], token):
                answer.add(entity, starts.pop(), token)
            else:
                answer.add_unmatched(entity, token)
    for entity, starts in opened.items():
        for token in starts:
            answer.add_unmatched(entity, token)
    return answer


def _tokens(line: str, known: Collection[str]) -> Iterator[str]:
    """A no-break space or its like separates tokens, except inside a `known` word."""
    for token in re.findall(r"[^ \t]+", line):
        whole = unspaced(token)
        if whole == token or whole in known or whole.rpartition("|")[0] in known:
            yield whole
        else:
            yield from token.split()


def _split(token: str, number: int, known: Collection[str]) -> tuple[str, list[str]]:
    """A token's form and marks. Nothing is escaped, so only `known` words tell a `|` in a form."""
    form, _, tail = token.rpartition("|")
    marks = tail.split(",")
    if token in known or not form or not all(map(_MARK.fullmatch, marks)):
        form, marks = token, []
    if form not in known and _BROKEN_MARK.search(form):
        raise Unreadable(
            f"cannot read the marks of token {number}, {token[:60]!r}: "
            "they are written as in word|[e1,[e2],e3]"
        )
    return form, marks


def _fit(document: Document, lost: Losses) -> Document:
    """An empty node's form is not in the skeleton, so nothing could tell it from marks."""
    words = list(document.words)
    for number, word in enumerate(words):
        if word.is_empty and _BROKEN_MARK.search(word.form):
            words[number] = replace(word, form="_")
            lost["the forms of {} empty node(s)"] += 1
    return without_crossings(fit_tokens(replace(document, words=tuple(words)), lost), lost)


FORMAT = Format(
    name="llm-text",
    suffixes=(".txt",),
    opening=re.compile(r"(?s).*?\S\|\[e[0-9]+[\],\s]"),
    read=read_llm_text,
    fit=_fit,
    write=format_llm_text,
    rewrite=None,
    declares_heads=True,
    needs_skeleton=True,
)
