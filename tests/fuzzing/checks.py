"""What must hold for any input. Each check raises our own error, or else shows a fault."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from crac.corpus.catalog import load_groups
from crac.corpus.formats.common_words import on_common_words
from crac.corpus.formats.passages import read_passages
from crac.corpus.formats.table import FORMATS, fit, format_documents, implied_format, read_documents
from crac.corpus.limits import check_limits
from crac.corpus.text.offsets import from_tokens
from crac.errors import CracError
from crac.scoring.scorer import score_documents
from crac.source import Source
from crac.training.recipe import load_recipe

_FORMAT_OF = {"brackets": "conllu", "jsonl-words": "jsonl", "jsonl-text": "jsonl"}
_LANGUAGES = ["en", "en", "en", "de", None]
_LONGEST_MESSAGE = 600


def check(target, files, rng):
    """Whether the files were read. Any exception is a fault."""
    format = _FORMAT_OF.get(target, target)
    options = {"language": rng.choice(_LANGUAGES), "entities": rng.random() < 0.9}
    with suppress(CracError):
        implied_format(Source.from_bytes("stdin", next(iter(files.values()))))
    try:
        documents = _read(format, files, options)
    except CracError as error:
        message = str(error)
        assert any(name in message for name in files), f"names no file: {message[:200]}"
        assert len(message.splitlines()) == 1, f"several lines: {message[:200]!r}"
        assert len(message) < _LONGEST_MESSAGE, f"a long message: {message[:200]}"
        return False
    if documents is not None:
        for document in documents:
            _check_document(document)
        _check_line_ends(format, files, options, documents, rng.choice([b"\r\n", b"\r\r\n", b"\r"]))
        _check_rewriting(format, files, options, documents)
        _check_writing(documents)
        for document in documents:
            _check_scoring(document, rng.choice(["head", "exact", "partial"]))
    return True


def _read(format, files, options):
    source, *others = (Source.from_bytes(*pair) for pair in files.items())
    if format in ("yaml", "recipe"):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, source.name)).write_bytes(source.data)
            load_groups(path) if format == "yaml" else load_recipe(path)
        return None
    if format == "passages":
        return list(read_passages(source, "en"))
    skeleton = ()
    if FORMATS[format].needs_skeleton:
        skeleton = read_documents(others[0], entities=False)
    elif others:
        source = replace(source, companion=others[0])
    documents = read_documents(source, format=format, skeleton=skeleton, **options)
    for document in documents:
        check_limits(document, source)
    return documents


def _check_document(document):
    edges = [0, *(sentence.end for sentence in document.sentences)]
    assert [(s.start, s.end) for s in document.sentences] == list(pairwise(edges))
    assert edges == sorted(set(edges)) and edges[-1] == len(document.words)
    for entity in document.entities:
        assert entity.mentions
        for mention in entity.mentions:
            assert list(mention.words) == sorted(set(mention.words))
            assert mention.start >= 0 and mention.end <= edges[-1] and mention.head in mention.words
    if document.text is not None:
        offsets = [0, *(at for word in document.words for at in word.offsets), len(document.text)]
        assert offsets == sorted(offsets), "offsets out of order"
    names = [document.id, *(sentence.speaker or "" for sentence in document.sentences)]
    "".join([*names, *(word.form for word in document.words)]).encode()


def _check_line_ends(format, files, options, documents, end):
    if not any(b"\r" in data for data in files.values()):
        # The offsets of brat count in its text, whose line ends other tests vary.
        name = next(iter(files))
        again = _read(format, files | {name: files[name].replace(b"\n", end)}, options)
        assert _content(again) == _content(documents), "line ends change the result"


def _check_rewriting(format, files, options, documents):
    if FORMATS.get(format) and FORMATS[format].rewrite:
        name, data = next(iter(files.items()))
        written = FORMATS[format].rewrite(Source.from_bytes(name, data), documents).encode()
        again = _read(format, {name: written}, options | {"entities": True})
        assert _sizes(again) == _sizes(documents), "rewriting changes the words"
    elif "skeleton.conllu" in files:
        skeleton = Source.from_bytes("skeleton.conllu", files["skeleton.conllu"])
        written = FORMATS["conllu"].rewrite(skeleton, documents).encode()
        assert _mentions(_read("conllu", {"b": written}, {})) == _mentions(documents)


def _check_writing(documents):
    """Every format takes the documents, and those that hold words give them back."""
    documents = [document for document in documents if document.words]
    for name, format in FORMATS.items():
        if not (format.write and documents):
            continue
        fitted, _ = fit(documents, name)
        written = format_documents(fitted, name).encode()
        assert b"\0" not in written, f"{name} is written with a NUL"
        if format.is_annotated:
            source = Source.from_bytes("b", written)
            again = read_documents(source, format=name, language="en", skeleton=documents)
            assert _sizes(again, sum) == _sizes(fitted, sum), f"{name} changes the words"
            if name in ("jsonl", "conll2012"):
                assert _mentions(again) == _mentions(fitted), f"{name} changes the mentions"


def _check_scoring(key, match):
    """Against itself, and against the same text with other words."""
    score_documents([key], [key], match=match)
    if key.text is not None:
        key, response = on_common_words([key, from_tokens([key.text.split()], id=key.id)])
        with suppress(CracError):
            score_documents([key], [response], match=match)


def _sizes(documents, join=list):
    return [join(s.end - s.start for s in document.sentences) for document in documents]


def _mentions(documents):
    return [{frozenset(m.words for m in e.mentions) for e in d.entities} for d in documents]


def _content(documents):
    words = [[word.form for word in document.words] for document in documents]
    sentences = [[(s.end, s.speaker, s.line) for s in d.sentences] for d in documents]
    return words, sentences, _mentions(documents)
