r"""The share of short model-written, model-labelled texts that the library gets wholly right.

    python benchmarks/everyday.py [--model MODEL] [--half a] [--show-failures] [--cases FILE]

benchmarks/everyday/ has a file for each language, with a text on each line. None may be trained on.

    == resolved                                  the kind of the texts below
    {1 Rosa} left. {- It} rained. {1 She} ran.   head words of entity 1, and one without a referent
    => Rosa left. It rained. Rosa ran.           an acceptable resolved text, or `=> unchanged`
    @Ana {1 I} sing . @Bo {2 I} hum .            sentences of tokens, each after its speaker

`\n` is a line break, and `\u00ad` that character. A text is wholly right if words with one number
are in one entity, words with different numbers are not, a word without a referent is linked to
nothing, and the resolved text is one of those listed, if any are. Unmarked words are not judged.
"""

import argparse
import json
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np

import crac

SUITE = Path(__file__).with_suffix("")
MARK = re.compile(r"\{(\d+|-) ([^{}\s]+)\}")
ESCAPE = re.compile(r"\\(?:n|u([0-9a-f]{4}))")

Span = tuple[int, int]


@dataclass
class Case:
    language: str
    kind: str
    text: str
    same: list[tuple[Span, Span]]
    different: list[tuple[Span, Span]]
    non_referring: list[Span] = field(default_factory=list)
    resolved: list[str] = field(default_factory=list)
    turns: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each sentence's speaker and tokens, if the text is given as tokens."""

    @property
    def words(self) -> set[Span]:
        return set(self.non_referring).union(*self.same, *self.different)


def unescaped(line: str) -> str:
    return ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "\n", line)


def parse_case(line: str, language: str, kind: str) -> Case:
    turns = re.findall(r"@(\S+) ([^@]+)", line) if line.startswith("@") else []
    marked = unescaped(" ".join(sentence.strip() for _, sentence in turns) or line)
    text, labels = MARK.sub(r"\2", marked), {}
    if "{" in text or "}" in text:
        raise ValueError(f"a mark is not like {{1 word}}: {line}")
    for mark in MARK.finditer(marked):
        start = len(MARK.sub(r"\2", marked[: mark.start()]))
        labels[start, start + len(mark[2])] = mark[1]
    pairs = list(combinations([word for word in labels if labels[word] != "-"], 2))
    return Case(
        language,
        kind,
        text,
        same=[(a, b) for a, b in pairs if labels[a] == labels[b]],
        different=[(a, b) for a, b in pairs if labels[a] != labels[b]],
        non_referring=[word for word in labels if labels[word] == "-"],
        turns=[(speaker, MARK.sub(r"\2", sentence).split()) for speaker, sentence in turns],
    )


def read_suite(folder: Path = SUITE) -> list[Case]:
    cases: list[Case] = []
    for path in sorted(folder.glob("*.txt")):
        kind = "ordinary"
        for line in path.read_text(encoding="utf-8-sig").splitlines():
            if line.startswith("== "):
                kind = line[3:]
            elif line.startswith("=> "):
                result = cases[-1].text if line == "=> unchanged" else unescaped(line[3:])
                cases[-1].resolved.append(result)
            elif line.strip():
                cases.append(parse_case(line, path.stem, kind))
    return cases


def read_json_cases(path: Path) -> list[Case]:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    return [
        Case(
            row["language"],
            row["trait"],
            row["text"],
            same=[(tuple(a), tuple(b)) for a, b in row["same"]],
            different=[(tuple(a), tuple(b)) for a, b in row["different"]],
            resolved=row.get("resolved", []),
        )
        for row in map(json.loads, filter(str.strip, lines))
    ]


def half(cases: list[Case], name: str) -> list[Case]:
    """Half "a" or "b". Each has half of every language's texts of every kind."""
    shuffled = random.Random(0).sample(cases, len(cases))
    return sorted(shuffled, key=lambda case: (case.kind, case.language))["ab".index(name) :: 2]


def predictions(resolver: crac.Resolver, cases: list[Case]) -> Iterator[tuple[Case, crac.Document]]:
    groups = defaultdict(list)
    for case in cases:
        groups[case.language, case.kind == "markdown", bool(case.turns)].append(case)
    for (language, markdown, has_turns), group in groups.items():
        texts = [[tokens for _, tokens in case.turns] or case.text for case in group]
        speakers = [[speaker for speaker, _ in case.turns] for case in group] if has_turns else None
        documents = resolver.predict_many(
            texts, language=language, speakers=speakers, markdown=markdown
        )
        yield from zip(group, documents, strict=True)


def entity_of(word: Span, marked: set[Span], document: crac.Document) -> crac.Entity | None:
    """That of the shortest mention that the word heads, or else of the shortest that covers it.

    A head or a cover that takes in another marked word does not count.
    """

    def touched(start: int, end: int) -> set[Span]:
        return {other for other in marked if other[0] < end and start < other[1]}

    mentions = [(mention, entity) for entity in document.entities for mention in entity.mentions]
    mentions.sort(key=lambda pair: pair[0].end_char - pair[0].start_char)
    headed = [e for m, e in mentions if touched(*document.word_offsets[m.head]) == {word}]
    covering = [
        e
        for m, e in mentions
        if m.start_char <= word[0] < word[1] <= m.end_char
        and touched(m.start_char, m.end_char) == {word}
    ]
    return next(iter(headed + covering), None)


def faults(case: Case, document: crac.Document) -> list[str]:
    """What is wrong with a prediction: nothing, if it is wholly right."""
    entities = {word: entity_of(word, case.words, document) for word in case.words}
    shown = {(start, end): f"{case.text[start:end]}@{start}" for start, end in case.words}

    def linked(a: Span, b: Span) -> bool:
        return entities[a] is not None and entities[a] is entities[b]

    found = [f"{shown[a]} is apart from {shown[b]}" for a, b in case.same if not linked(a, b)]
    found += [f"{shown[a]} is linked to {shown[b]}" for a, b in case.different if linked(a, b)]
    for word in case.non_referring:
        if (entity := entities[word]) and len(entity.mentions) > 1:
            found.append(f"{shown[word]} refers to nothing, but is linked")
    if case.resolved and (resolved := document.resolved_text()) not in case.resolved:
        found.append(f"resolved as {resolved!r}")
    return found


def print_shares(title: str, results: Iterable[tuple[str, bool]]) -> None:
    groups = defaultdict(list)
    for label, is_right in results:
        groups[label].append(is_right)
    width = max(20, *map(len, groups))
    print(f"\n{title:{width}}  texts  right      %  95% interval")
    for label, right in sorted(groups.items()):
        shares = np.random.default_rng(0).choice(right, (10_000, len(right))).mean(axis=1)
        low, high = np.percentile(100 * shares, [2.5, 97.5])
        counts = f"{len(right):7}{sum(right):7}{100 * np.mean(right):7.1f}"
        print(f"{label:{width}}{counts}  {low:.1f} to {high:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--model")
    parser.add_argument("--precision", default="fp32")
    parser.add_argument("--half", choices=["a", "b"], help="study one, and keep the other unseen")
    parser.add_argument("--show-failures", action="store_true")
    parser.add_argument(
        "--cases",
        type=Path,
        help="JSON Lines in place of the suite, with language, trait, text, same and different "
        "(pairs of character ranges), and optionally resolved",
    )
    options = parser.parse_args()
    cases = read_json_cases(options.cases) if options.cases else read_suite()
    cases = half(cases, options.half) if options.half else cases
    if not cases:
        sys.exit("there are no texts to score")
    results = []
    for case, document in predictions(crac.load(options.model, precision=options.precision), cases):
        found = faults(case, document)
        results.append((case, not found))
        if found and options.show_failures:
            print(f"{case.language}, {case.kind}: {case.text!r}", *found, sep="\n    ")
    print_shares("kind", ((case.kind, right) for case, right in results))
    print_shares("language", ((case.language, right) for case, right in results))
    print_shares(
        "in all",
        ((c.kind if c.kind == "ordinary" else "other kinds", right) for c, right in results),
    )


if __name__ == "__main__":
    main()
