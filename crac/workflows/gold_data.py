"""The annotated files that `crac evaluate` scores on, and how each is given to a model."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from crac.corpus.document import Document
from crac.corpus.files.annotated import (
    STDIN,
    annotated_format,
    choose,
    find_annotated,
    in_memory,
    read_annotated,
)
from crac.corpus.files.discovery import DataFile, is_single_file, parse_name
from crac.corpus.files.inputs import Input, place_of
from crac.corpus.files.parts import Reader
from crac.corpus.files.splits import select_split
from crac.corpus.files.streams import is_stream
from crac.corpus.formats.table import FORMATS, format_of
from crac.corpus.text.languages import check_treebank, language_code, treebank_language
from crac.errors import InputError
from crac.inference.routing import ModelTreebanks
from crac.scoring.correspondence import check_same_documents

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class GoldFile:
    key: DataFile
    input: Input
    """The key, or its blind twin. Its coreference is never to be read."""
    has_texts: bool
    """Whether its words may come from tokenising."""

    def for_model(self, treebanks: ModelTreebanks) -> Self:
        """A fine-tuned model knows the language of input that nothing else tells it of."""
        return replace(self, input=_with_usual_language(self.input, treebanks))

    def tokenised(self, treebanks: ModelTreebanks) -> list[Document] | None:
        """The key, if its words depend on the language, which `crac score` is not told."""
        if not (self.has_texts and self.input.language):
            return None
        source = self.key.source
        documents = _read(replace(self.input, source=source), treebanks)
        try:
            check_same_documents(documents, read_annotated(source, self.input.format), source)
        except InputError:
            return documents
        return None


def find_gold(
    data: str,
    *,
    split: str | None,
    treebanks: Sequence[str],
    language: str | None,
    format: str | None,
    known: ModelTreebanks,
) -> list[GoldFile]:
    """Read and check the files of one split. `known` are the treebanks of the models.

    `treebanks` choose among those of the data. If the data is one corpus, one name may be any:
    it then says whose adapter is to resolve it.
    """
    files = find_annotated(data)
    is_alone = data == STDIN or is_single_file(data)
    if is_alone:
        _check_format(files[0], format)
    if is_stream(Path(data)):
        files = [replace(file, source=in_memory(file.source)) for file in files]
    served_as = None
    if len(treebanks) == 1 and len({file.treebank for file in files}) == 1:
        check_treebank(treebanks[0], {*known, str(files[0].treebank)})
        served_as, treebanks = treebanks[0], ()
    files = choose(files, data, None if is_alone and not files[0].split else split, treebanks)
    if not (split or is_alone):
        files = _default_split(files, data)
    language = language_code(language, known)
    gold, blind = [], []
    for file in files:
        official = None if language else parse_name(file.source.name)[0]
        treebank = served_as or (file.treebank if treebanks else official)
        input = Input(
            file.source,
            place_of(file.source, Path(data)).as_posix(),
            annotated_format(file.source, format),
            treebank,
            language or treebank_language(treebank),
        )
        documents = _read(_with_usual_language(input, known), known)
        if not documents:
            raise InputError(file.source, None, "holds no documents")
        blind.append(not any(document.entities for document in documents))
        has_texts = any(document.text is not None for document in documents)
        has_texts &= not FORMATS[input.format].is_export  # a copy could not omit documents
        gold.append(GoldFile(file, replace(input, source=file.input, twin=file.source), has_texts))
    return _annotated(gold, blind, data)


def _check_format(file: DataFile, format: str | None) -> None:
    implied = format_of(file.source.name)
    if format is None and implied and not FORMATS[implied].is_annotated:
        cause = f"is {implied}, which has no coreference to score against; crac predict resolves it"
        raise InputError(file.source, None, cause)


def _with_usual_language(input: Input, treebanks: ModelTreebanks) -> Input:
    return replace(input, language=input.language or treebanks.language(input.treebank))


def _read(input: Input, treebanks: ModelTreebanks) -> list[Document]:
    parts = Reader(treebanks=treebanks).parts([input])
    return [document for part in parts for document in part.documents]


def _default_split(files: list[DataFile], data: str) -> list[DataFile]:
    """Dev, or else the only split that there is."""
    if chosen := select_split(files, "dev"):
        if len(chosen) < len(files):
            logger.info("scoring the dev split; --split names another")
        if absent := sorted({str(f.treebank) for f in files} - {f.treebank for f in chosen}):
            logger.warning("no dev split, so not scored: %s", ", ".join(absent))
        return chosen
    splits = sorted({file.split.removeprefix("mini") for file in files if file.split})
    if len(splits) > 1:
        raise InputError(data, None, f"has no dev split: give --split {' or '.join(splits)}")
    if splits == ["train"] and all(file.split for file in files):
        logger.warning("%s has only a train split, which a model may have learned", data)
    return files


def _annotated(gold: list[GoldFile], blind: list[bool], data: str) -> list[GoldFile]:
    """Without the treebanks that have no coreference at all, where every model would score 0."""
    names = {file.key.treebank for file, is_blind in zip(gold, blind, strict=True) if not is_blind}
    if not names:
        raise InputError(data, None, "has no coreference to score against. Is it blind data?")
    if others := sorted({str(file.key.treebank) for file in gold} - names):
        logger.warning("no coreference, so not scored: %s", ", ".join(others))
    return [file for file in gold if file.key.treebank in names]
