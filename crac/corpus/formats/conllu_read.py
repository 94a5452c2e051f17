"""From a CoNLL-U file to documents."""

import logging
from collections.abc import Sequence

from crac.corpus.document import ROOT, Document, Sentence, Word
from crac.corpus.formats.brackets import DECLARATION, BracketReader
from crac.corpus.formats.conllu_blocks import DEPREL, FORM, HEAD, ID, MISC, UPOS, Block, read_blocks
from crac.corpus.formats.notes import quoted
from crac.errors import InputError
from crac.source import Source

logger = logging.getLogger(__name__)

_ABSENT = ("_", "")
_PLACEHOLDER_TAGS = frozenset({*_ABSENT, "X"})
_PLACEHOLDER_RELATIONS = frozenset({*_ABSENT, "dep", "root"})


def read_conllu(source: Source, *, entities: bool = True) -> list[Document]:
    """Read every document. Without `entities`, the file's coreference is not even parsed."""
    reader = _Reader(source, entities)
    documents = [reader.document(blocks, n) for n, blocks in enumerate(read_blocks(source), 1)]
    for cause, lines in reader.oddities.items():
        more = f" (and {len(lines) - 1} more)" if len(lines) > 1 else ""
        logger.warning("%s:%d: %s%s", source, lines[0], cause, more)
    return documents


class _Reader:
    def __init__(self, source: Source, entities: bool) -> None:
        self.source, self.entities = source, entities
        self.fields: Sequence[str] = ()
        self.oddities: dict[str, list[int]] = {}

    def document(self, blocks: list[Block], number: int) -> Document:
        tagged, parsed = any(map(_has_tags, blocks)), any(map(_has_relations, blocks))
        words: list[Word] = []
        sentences = []
        brackets = BracketReader(self.source)
        for block in blocks:
            start = len(words)
            has_tags, has_tree = _has_tags(block), _has_relations(block)
            if not has_tree and parsed:
                # In a parsed document, `root` and `dep` alone are real if tagged or very short.
                has_tree = has_tags or len(block.rows) <= 2
            has_tags = has_tags or (tagged and has_tree)
            words += self._words(block, start, has_tags=has_tags, has_tree=has_tree)
            name, speaker = block.value("sent_id"), block.value("speaker")
            addressee = block.value("addressee")
            sentences.append(Sentence(start, len(words), name, speaker, block.line, addressee))
            if self.entities:
                self._read_mentions(block, start, brackets)
        _, name = blocks[0].newdoc() or (0, "")
        return Document(name or f"doc{number}", tuple(words), tuple(sentences), brackets.entities())

    def _words(self, block: Block, start: int, *, has_tags: bool, has_tree: bool) -> list[Word]:
        numbers = {row[ID]: number for number, row in enumerate(block.nodes(), start)}
        numbers["0"] = ROOT
        has_tree = has_tree and self._is_tree(block, numbers)
        words = []
        token_end = token_misc = ""
        tokens = _multiword_tokens(block)
        for line, row in enumerate(block.rows, block.first_row_line):
            name, form, lemma, upos, _, feats, head, deprel, deps, misc = row
            if "-" in name:
                token_end, token_misc = name.partition("-")[2], misc
                continue
            if name == token_end:
                misc = token_misc
            is_empty = "." in name
            in_tree = has_tree and not is_empty
            has_deps = deps not in _ABSENT and (has_tree or is_empty)
            words.append(
                Word(
                    form,
                    name,
                    None if lemma in _ABSENT else lemma,
                    upos if has_tags and upos not in _ABSENT else None,
                    None if feats in _ABSENT else feats,
                    numbers[head] if in_tree else None,
                    deprel if in_tree and deprel not in _ABSENT else None,
                    self._deps(deps, numbers, line) if has_deps else (),
                    is_empty,
                    "SpaceAfter=No" not in misc or "SpaceAfter=No" not in misc.split("|"),
                    multiword=tokens.get(name),
                )
            )
        return words

    def _is_tree(self, block: Block, numbers: dict[str, int]) -> bool:
        parents = {}
        for line, row in enumerate(block.rows, block.first_row_line):
            if row[ID].isdigit():
                head = parents[row[ID]] = row[HEAD]
                if head not in _ABSENT and (head not in numbers or "." in head):
                    cause = f"HEAD {quoted(head)} is no word of its sentence"
                    raise InputError(self.source, line, cause)
        rooted = {"0"}
        for word in parents:
            path = set()
            while word not in rooted:
                if word in path or word in _ABSENT:
                    self._note("ignoring a tree with a cycle or a missing HEAD", block.line)
                    return False
                path.add(word)
                word = parents[word]
            rooted |= path
        return True

    def _deps(self, column: str, numbers: dict[str, int], line: int) -> tuple[tuple[int, str], ...]:
        deps = []
        for dependency in column.split("|"):
            parent, _, relation = dependency.partition(":")
            if parent in numbers:
                deps.append((numbers[parent], relation))
            else:
                self._note("ignoring a parent in DEPS that is no node of its sentence", line)
        return tuple(deps)

    def _read_mentions(self, block: Block, start: int, brackets: BracketReader) -> None:
        if declaration := block.value("global.Entity"):
            self.fields = declaration.split("-")
        word = start - 1
        for line, row in enumerate(block.rows, block.first_row_line):
            is_node = "-" not in row[ID]
            word += is_node
            if "Entity" not in row[MISC]:
                continue
            for attribute in row[MISC].split("|"):
                key, equals, value = attribute.partition("=")
                if not equals or key.strip() != "Entity":
                    continue
                if not is_node:
                    raise InputError(self.source, line, "Entity= is on a multiword token's line")
                if not self.fields:
                    cause = f"Entity= comes before any line `# global.Entity = {DECLARATION}`"
                    raise InputError(self.source, line, cause)
                brackets.read(value.strip(), fields=self.fields, word=word, line=line)
        brackets.end_sentence()

    def _note(self, cause: str, line: int) -> None:
        self.oddities.setdefault(cause, []).append(line)


def _multiword_tokens(block: Block) -> dict[str, tuple[str, int]]:
    """The form and length of each, by the ID of its first word."""
    if not (ranges := [row for row in block.rows if "-" in row[ID]]):
        return {}
    places = {id: n for n, id in enumerate(row[ID] for row in block.rows if row[ID].isdigit())}
    ends = ((*row[ID].split("-", 1), row[FORM]) for row in ranges)
    return {
        first: (form, places[last] - places[first] + 1)
        for first, last, form in ends
        if first in places and places.get(last, -1) >= places[first] and form not in _ABSENT
    }


def _has_tags(block: Block) -> bool:
    return any(row[UPOS] not in _PLACEHOLDER_TAGS for row in block.rows)


def _has_relations(block: Block) -> bool:
    return any(row[DEPREL] not in _PLACEHOLDER_RELATIONS for row in block.rows)
