"""Checking a submission's file: with UD's validator, and against the input it was made from.

The validator runs as in the shared task: `udvalidate --lang xx --level 2 --coref`.
"""

import io
import logging
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from udapi.block.read.conllu import Conllu
from udtools import Validator
from udtools.state import State
from udtools.utils import next_sentence

from crac.corpus.document import Document
from crac.corpus.formats.conllu import read_conllu, write_conllu
from crac.corpus.formats.conllu_blocks import ID, Block, read_blocks
from crac.corpus.scorable import find_obstacles, heads_left_at_one
from crac.corpus.zeros import Zero, with_zeros, without_empty_nodes
from crac.errors import InputError
from crac.source import Source

logger = logging.getLogger(__name__)

# The validator keeps the current line number in class attributes.
_LOCK = threading.Lock()


@dataclass(frozen=True, slots=True)
class Problem:
    source: str
    line: int
    sentence: int
    """The sentence's number in the file, from 1."""
    test: str
    """The validator's name for the rule."""
    message: str
    inherited: bool = False
    """Whether the input, from which the file was made, is to blame."""
    stops_scorer: bool = False
    """Whether the official scorer gives such a file no score."""

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.message} [{self.test}]"


def validate(
    source: Source, *, made_from: Source | None = None, warn_of_heads: bool = False
) -> list[Problem]:
    """The validator's errors. With `made_from`, those that this input had are marked inherited.

    The file must then also have the input's words, since the validator misses a truncation, and
    what stops the official scorer is a problem too. Its empty nodes may differ from the input's.
    """
    problems = _run_validator(source)
    if made_from is None:
        if warn_of_heads:
            _warn_of_heads(source, _read_if_possible(source))
        return problems
    originals = read_conllu(made_from, entities=False)
    blocks = [block for document in read_blocks(source) for block in document]
    n_expected = sum(len(document.sentences) for document in originals)
    if len(blocks) != n_expected:
        cause = f"has {len(blocks)} sentences, but {made_from} has {n_expected}"
        raise InputError(source, None, cause)
    write_conllu(source, originals)  # raises at the first document whose words differ
    if problems:
        problems = _mark_inherited(problems, source, made_from, originals)
    # Where the file cannot be read, the validator's errors say more than the reader's first.
    is_invalid = not all(problem.inherited for problem in problems)
    if documents := _read_if_possible(source) if is_invalid else read_conllu(source):
        problems = [*_obstacles(source, blocks, originals, documents), *problems]
    if warn_of_heads:
        _warn_of_heads(source, documents)
    return problems


def warn_of_inherited(problems: Iterable[Problem]) -> None:
    if inherited := [problem for problem in problems if problem.inherited]:
        message = "%d validator error(s) come from the input; the first: %s"
        logger.warning(message, len(inherited), inherited[0])


def _read_if_possible(source: Source) -> list[Document]:
    try:
        return read_conllu(source)
    except InputError:
        return []


def _warn_of_heads(source: Source, documents: list[Document]) -> None:
    if heads_left_at_one(documents):
        logger.warning("%s: every mention's head is left at 1, which head match punishes", source)


def _obstacles(
    source: Source, blocks: list[Block], originals: list[Document], documents: list[Document]
) -> Iterator[Problem]:
    for obstacle in find_obstacles(originals, documents):
        block = blocks[obstacle.sentence - 1]
        lines = {row[ID]: line for line, row in enumerate(block.rows, block.first_row_line)}
        blame = ", as in the input" if obstacle.inherited else ""
        yield Problem(
            str(source),
            lines[obstacle.node] if obstacle.node else block.line,
            obstacle.sentence,
            obstacle.kind,
            f"The official scorer stops here: {obstacle.cause}{blame}.",
            obstacle.inherited,
            stops_scorer=True,
        )


def _mark_inherited(
    problems: list[Problem], source: Source, made_from: Source, originals: list[Document]
) -> list[Problem]:
    known = _count_errors(made_from, originals)
    if Counter((problem.sentence, problem.test) for problem in problems) - known:
        # A new zero has the input's trees copied into DEPS, where their faults count again.
        first, *rest = map(without_empty_nodes, originals)
        known |= _count_errors(made_from, [with_zeros(first, [Zero(0, "dep")]), *rest])
    # The validator skips a badly broken sentence, and so a declaration in the first one.
    misses_declaration = any(sentence == 1 for sentence, _ in known) and (
        "# global.Entity" in source.read_text().partition("\n\n")[0]
    )
    marked = []
    for problem in problems:
        known[problem.sentence, problem.test] -= 1
        inherited = known[problem.sentence, problem.test] >= 0 or (
            misses_declaration and problem.test == "entity-without-global-entity"
        )
        marked.append(replace(problem, inherited=inherited))
    return marked


def _count_errors(made_from: Source, documents: list[Document]) -> Counter[tuple[int, str]]:
    """How often each sentence breaks each rule, once these documents are written into the input."""
    written = Source.from_bytes(made_from.name, write_conllu(made_from, documents).encode())
    return Counter((problem.sentence, problem.test) for problem in _run_validator(written))


@cache
def _validator() -> Validator:
    """Built once, since it loads the tables of every UD language."""
    return Validator(lang="xx", level=2, check_coref=True, output=None)


def _run_validator(source: Source) -> list[Problem]:
    source.read_text()  # locates bytes that are not UTF-8
    stream = io.TextIOWrapper(io.BytesIO(source.read_bytes()), encoding="utf-8")
    state, problems, number = State(), [], 0

    def report(line: int, test: str, message: str) -> None:
        problems.append(Problem(str(source), line, number, test, " ".join(message.split())))

    def collect() -> None:
        for incident in state.error_tracker:
            if incident.is_error():
                report(incident.lineno, incident.testid, incident.message)
        state.error_tracker.clear()

    with _LOCK:
        validator = _validator()
        validator.conllu_reader = Conllu()  # the old one remembers the last file's declaration
        for lines in next_sentence(state, stream):
            number += 1
            try:
                validator.validate_sentence(lines, state)
            except Exception as error:  # it raises on some input, such as the sent_id a/B.1
                first_line = state.current_line - len(lines) + 1
                report(first_line, "validator-crash", f"UD's validator fails here: {error}")
            # Spans are compared within a sentence only; keeping their keys is quadratic.
            state.entity_mention_spans.clear()
            collect()
        validator.check_newlines(state, stream)
        collect()
    if not number:
        report(1, "empty-file", "The file holds no sentences.")
    return problems
