"""Pairing the files of a key with those of a response, and reading them for scoring."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from crac.corpus.document import Document
from crac.corpus.files.annotated import (
    STDIN,
    annotated_format,
    choose,
    find_annotated,
    find_responses,
    in_memory,
    read_annotated,
    stem,
)
from crac.corpus.files.discovery import DataFile, is_single_file
from crac.corpus.files.protection import Originals
from crac.corpus.files.splits import select_split
from crac.corpus.formats import conllu
from crac.corpus.formats.common_words import on_common_words
from crac.corpus.formats.table import FORMATS, SKELETON_FORMATS, implied_skeleton_format
from crac.corpus.heads import has_placeholder_heads
from crac.corpus.scorable import find_obstacles, heads_all_first
from crac.errors import CracError, InputError
from crac.scoring.alignment import Alignment, align
from crac.scoring.correspondence import check_same_documents
from crac.scoring.scorer import Counts
from crac.source import Source

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Treebank:
    """A key and responses that are known to have its text."""

    name: str
    key: list[Document]
    responses: list[list[Document]]
    match: str
    singletons: bool

    def alignments(self, response: int = 0) -> Iterator[Alignment]:
        for pair in zip(self.key, self.responses[response], strict=True):
            yield align(*pair, match=self.match, singletons=self.singletons)

    def counts(self, response: int = 0) -> list[Counts]:
        return [Counts.of(alignment) for alignment in self.alignments(response)]


@dataclass
class Pairing:
    files: dict[str, list[tuple[DataFile, ...]]]
    """Per treebank, each key file followed by its file in every response."""
    missing: list[str]
    """The key's treebanks that no response has."""
    notes: list[str] = field(default_factory=list)
    """What a reader of the scores should know. `read` adds to them."""
    originals: Originals = field(default_factory=lambda: Originals((), ()))
    """All the files of the key and the responses, scored or not."""

    def read(self, match: str | None, singletons: bool, format: str | None) -> Iterator[Treebank]:
        """One treebank at a time. The default match is head, or exact outside CoNLL-U."""
        headless = []
        key_default = None if format in SKELETON_FORMATS else format
        for name, rows in self.files.items():
            sides: list[list[Document]] = [[] for _ in rows[0]]
            formats = set()
            for key_file, *response_files in rows:
                key_format = annotated_format(key_file.source, key_default)
                key = read_annotated(key_file.source, key_format)
                formats.add(key_format)
                read = []
                for file in response_files:
                    source = in_memory(file.source)
                    own_format = _response_format(source, format, key_format)
                    read.append((own_format, read_annotated(source, own_format, skeleton=key)))
                key, *responses = _comparable(key, key_format, [own for _, own in read])
                sides[0] += key
                for side, file, (own_format, _), response in zip(
                    sides[1:], response_files, read, responses, strict=True
                ):
                    check_same_documents(key, response, file.source)
                    if key_format == own_format == conllu.FORMAT.name:
                        self.notes += _obstacles(key, response, file.source)
                    side += response
                    formats.add(own_format)
            has_heads = all(FORMATS[used].declares_heads for used in formats)
            if match is None and not has_heads:
                headless.append(name)
            chosen = match or ("head" if has_heads else "exact")
            treebank = Treebank(name, sides[0], sides[1:], chosen, singletons)
            self.notes += _cautions(treebank)
            yield treebank
        if headless:
            self.notes.append(
                f"Exact match for {', '.join(headless)}: "
                "annotation tools, JSON Lines and CoNLL-2012 need not declare heads."
            )


def pair_files(
    key: str,
    responses: Sequence[str],
    *,
    split: str | None = None,
    treebanks: Sequence[str] = (),
    format: str | None = None,
) -> Pairing:
    """Two single files pair whatever their names; others by name, less the suffix.

    `format` chooses among responses of one name, where it is one of the LLM track's.
    """
    if [key, *responses].count(STDIN) > 1:
        raise CracError("only one input can be standard input (-)")
    given = key_files = find_annotated(key)
    if split and is_single_file(key) and not key_files[0].split:
        key_files = choose(key_files, key, None, treebanks)
    else:
        key_files = choose(key_files, key, split, treebanks)
    found = []
    for path in responses:
        own = find_responses(path, set(map(stem, key_files)), format)
        found.append(_counterparts(key_files, own, path, split, bool(treebanks)))
        given = [*given, *own]
    for path, counterparts in zip(responses, found, strict=True):
        if not counterparts:
            example = key_files[0].source.name
            hint = "choose the key's file with --treebank and --split"
            hint = hint if is_single_file(path) else f"it needs names such as {example}"
            raise InputError(path, None, f"has no file named like one in {key}; {hint}")

    answered = [file for file in key_files if any(file in pairs for pairs in found)]
    wanted = _one_split(key_files, answered, key)
    names = {file.treebank for file in answered}
    files = defaultdict(list)
    for file in (file for file in wanted if file.treebank in names):
        for path, pairs in zip(responses, found, strict=True):
            if file not in pairs:
                cause = f"has no file for {file.source.name} of {file.treebank}"
                raise InputError(path, None, cause)
        files[str(file.treebank)].append((file, *(pairs[file] for pairs in found)))

    pairing = Pairing(
        dict(sorted(files.items())), [], originals=Originals.of([key, *responses], given)
    )
    missing = sorted({str(file.treebank) for file in wanted} - set(files))
    if missing and all(map(is_single_file, responses)):
        pairing.notes.append(f"Not scored, since the response is one file: {', '.join(missing)}.")
    else:
        pairing.missing = missing
    return pairing


def _comparable(
    key: list[Document], key_format: str, responses: list[list[Document]]
) -> list[list[Document]]:
    """The key and the responses, on the same words wherever they have the same text."""
    if FORMATS[key_format].may_omit_documents:
        ids = {document.id for document in key}
        kept = [[document for document in own if document.id in ids] for own in responses]
        responses = kept if all(len(own) == len(key) for own in kept) else responses
    if any(len(own) != len(key) for own in responses):
        return [key, *responses]
    rows = map(on_common_words, zip(key, *responses, strict=True))
    return [list(side) for side in zip(*rows, strict=True)]


def _response_format(source: Source, named: str | None, key_format: str) -> str:
    """Where its suffix does not say, a response is like its key, or has that as its skeleton."""
    if named is None and key_format == "conllu":
        named = implied_skeleton_format(source)
    return annotated_format(source, named or key_format)


def _counterparts(
    key_files: list[DataFile], files: list[DataFile], path: str, split: str | None, narrowed: bool
) -> dict[DataFile, DataFile]:
    if len(key_files) == 1 and is_single_file(path):
        return {key_files[0]: files[0]}
    if split:
        files = select_split(files, split) + [file for file in files if not file.split]
    keys, responses = _by_stem(key_files), _by_stem(files)
    pairs: dict[DataFile, DataFile] = {}
    for name in sorted(keys.keys() & responses.keys()):
        pairs |= _pair_namesakes(keys[name], responses[name])
    if pairs and not narrowed and (extra := sorted(responses.keys() - keys.keys())):
        shown = ", ".join(extra[:20]) + (f" and {len(extra) - 20} more" if extra[20:] else "")
        logger.warning("%s: not in the key, so not scored: %s", path, shown)
    return pairs


def _pair_namesakes(keys: list[DataFile], responses: list[DataFile]) -> dict[DataFile, DataFile]:
    """Files of one name, such as `de_news/dev.jsonl` and `en_news/dev.jsonl`, pair by place."""
    if len(keys) == len(responses) == 1:
        return {keys[0]: responses[0]}
    key_at, response_at = ({(f.treebank, f.split): f for f in side} for side in (keys, responses))
    common = key_at.keys() & response_at.keys()
    if not common or (len(key_at), len(response_at)) != (len(keys), len(responses)):
        first, second, *_ = keys if len(keys) > 1 else responses
        cause = f"has the name of {second.source}, so it cannot be paired"
        raise InputError(first.source, None, f"{cause}; name a narrower folder or --split")
    return {key_at[place]: response_at[place] for place in common}


def _by_stem(files: list[DataFile]) -> dict[str, list[DataFile]]:
    groups = defaultdict(list)
    for file in files:
        groups[stem(file)].append(file)
    return groups


def _one_split(key_files: list[DataFile], answered: list[DataFile], key: str) -> list[DataFile]:
    """The key's files in the split that the responses answer, and those in no split."""
    chosen = {(file.treebank, file.split) for file in answered if file.split}
    names = {name for name, _ in chosen}
    splits = {split.removeprefix("mini") for _, split in chosen}  # minidev stands in for dev
    if len(splits) > 1 or len(chosen) > len(names):
        if all(file.is_split_guessed for file in answered if file.split):
            return key_files
        shown = " and ".join(sorted({split for _, split in chosen}))
        raise InputError(key, None, f"shares {shown} with the response: choose one with --split")
    return [
        file
        for file in key_files
        if not file.split
        or (file.treebank, file.split) in chosen
        or (file.treebank not in names and file.split.removeprefix("mini") in splits)
    ]


def _obstacles(key: list[Document], response: list[Document], source: object) -> Iterator[str]:
    """A note for each kind of thing in the response that stops the official scorer."""
    by_kind = defaultdict(list)
    for obstacle in find_obstacles(key, response):
        by_kind[obstacle.kind].append(obstacle)
    for first, *others in by_kind.values():
        more = f" (and {len(others)} more)" if others else ""
        yield f"{source}:{first.line}: {first.cause}{more}, which stops the official scorer."


def _cautions(treebank: Treebank) -> Iterator[str]:
    name = treebank.name
    if not any(document.entities for document in treebank.key):
        yield f"{name}: the key has no coreference, so every score is 0. Is it a blind file?"
    elif not all(any(document.entities for document in side) for side in treebank.responses):
        yield (
            f"{name}: a response has no coreference. Is it a blind file? "
            "Answers that lie beside CoNLL-U files need --from llm-text or --from llm-json."
        )
    elif treebank.match != "exact" and has_placeholder_heads(treebank.key):
        yield f"{name}: the key's heads are placeholders; score it with --match exact."
    elif (
        treebank.match == "head"
        and any(map(heads_all_first, treebank.responses))
        and not heads_all_first(treebank.key)
    ):
        yield f"{name}: every head in the response is a first word, which head match punishes."
