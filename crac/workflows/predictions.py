"""Keeping keys and responses as files that `crac score`, `compare` and `report` take as they are.

Those commands match mentions by head in CoNLL-U, and exactly if either file is JSON Lines. So a
treebank without real heads gets JSON Lines wherever that format can hold it.
"""

from collections.abc import Sequence
from pathlib import Path

from crac.corpus.document import Document
from crac.corpus.formats.table import format_documents, read_documents
from crac.files import write_text
from crac.scoring.scorer import Counts, counts_by_document
from crac.source import Source


def keep_predictions(
    pairs: Sequence[tuple[Document, Document]],
    treebank: str,
    match: str,
    key_folder: Path,
    response_folder: Path,
) -> tuple[Path, Path, list[Counts]]:
    """The key's file, the response's, and each document's counts as those files give them."""
    keys, responses = [key for key, _ in pairs], [response for _, response in pairs]
    key_file = write_split(keys, key_folder, treebank, "dev", as_jsonl=match == "exact")
    written = read_documents(Source.from_path(key_file))
    as_jsonl = match == "exact" and _fits_jsonl(responses) and not _has_empty_nodes(keys)
    if as_jsonl:  # CoNLL-U may have normalised the key's words
        responses = [k.with_entities(r.entities) for k, r in zip(written, responses, strict=True)]
    file = write_split(responses, response_folder, treebank, "dev", as_jsonl=as_jsonl)
    counts = counts_by_document(written, read_documents(Source.from_path(file)), match=match)
    return key_file, file, counts


def write_split(
    documents: Sequence[Document], folder: Path, treebank: str, split: str, *, as_jsonl: bool
) -> Path:
    """Under an official name; as CoNLL-U, unless JSON Lines is asked for and loses no mention."""
    format, other = ("jsonl", "conllu")
    if not (as_jsonl and _fits_jsonl(documents)):
        format, other = other, format
    stem = f"{treebank}-corefud-{split}"
    write_text(folder / f"{stem}.{format}", format_documents(documents, format))
    (folder / f"{stem}.{other}").unlink(missing_ok=True)
    return folder / f"{stem}.{format}"


def _has_empty_nodes(documents: Sequence[Document]) -> bool:
    return any(word.is_empty for document in documents for word in document.words)


def _fits_jsonl(documents: Sequence[Document]) -> bool:
    mentions = (mention for document in documents for mention in document.mentions)
    has_gaps = any(len(mention.words) < mention.end - mention.start for mention in mentions)
    return not has_gaps and not _has_empty_nodes(documents)
