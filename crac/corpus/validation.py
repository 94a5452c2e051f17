"""UD's validator as the shared task runs it: `udvalidate --lang xx --level 2 --coref`."""

import io
import logging
import threading
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from udapi.block.read.conllu import Conllu
from udtools import Validator
from udtools.state import State
from udtools.utils import next_sentence

from crac.corpus.catalog import official_treebanks
from crac.corpus.formats.conllu import read_conllu, write_conllu
from crac.corpus.formats.conllu_blocks import read_blocks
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

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.message} [{self.test}]"


def validate(source: Source, *, made_from: Source | None = None) -> list[Problem]:
    """The validator's errors. With `made_from`, those that this input had are marked inherited.

    The file must then also have the input's words, since the validator misses a truncation.
    """
    problems = _run_validator(source)
    if made_from is None:
        return problems
    documents = read_conllu(made_from, entities=False)
    n_expected = sum(len(document.sentences) for document in documents)
    n_found = sum(map(len, read_blocks(source)))
    if n_found != n_expected:
        raise InputError(source, None, f"has {n_found} sentences, but {made_from} has {n_expected}")
    write_conllu(source, documents)  # raises at the first document whose words differ
    if not problems:
        return []
    blank = Source.from_bytes(made_from.name, write_conllu(made_from, documents).encode())
    known = Counter((problem.sentence, problem.test) for problem in _run_validator(blank))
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


def warn_of_inherited(problems: Iterable[Problem]) -> None:
    if inherited := [problem for problem in problems if problem.inherited]:
        message = "%d validator error(s) come from the input; the first: %s"
        logger.warning(message, len(inherited), inherited[0])


def warn_of_absent(treebanks: Iterable[str | None]) -> None:
    """Name the official treebanks that a submission of these lacks."""
    official = official_treebanks()
    if absent := sorted(set(official).difference(treebanks)):
        message = "%d of the %d treebanks of CorefUD 1.1 are absent: %s"
        logger.warning(message, len(absent), len(official), ", ".join(absent))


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
