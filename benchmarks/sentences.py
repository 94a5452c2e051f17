"""Sentence-boundary F1 and speed on the dev treebanks, beside the libraries that are installed.

    python benchmarks/sentences.py DATA

The `# text` lines are joined into paragraphs of up to eight sentences; one without final
punctuation ends its paragraph. The libraries are sentence-splitter, sentencex, pysbd and blingfire.
"""

import argparse
import re
import time
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

from crac.corpus.files.discovery import find_files
from crac.corpus.text.tokenizer import find_sentences

NOT_RUNNING_PROSE = ("cs_faust", "fr_ancor")
FINAL = re.compile(r"[.!?…।][\s\"»«”“’')]*$")


def crac(text: str, language: str) -> list[str]:
    return ["".join(word.form for word in s.words) for s in find_sentences(text, language)]


@cache
def moses(language: str) -> object:
    from sentence_splitter import SentenceSplitter

    return SentenceSplitter("en" if language == "hi" else language)


def sentence_splitter(text: str, language: str) -> list[str]:
    return moses(language).split(text)


def sentencex(text: str, language: str) -> list[str]:
    from sentencex import segment

    return list(segment(language, text))


def pysbd(text: str, language: str) -> list[str]:
    from pysbd import Segmenter
    from pysbd.languages import LANGUAGE_CODES

    return Segmenter(language if language in LANGUAGE_CODES else "en").segment(text)


def blingfire(text: str, language: str) -> list[str]:
    from blingfire import text_to_sentences

    return text_to_sentences(text).split("\n")


def icu4py(text: str, language: str) -> list[str]:
    from icu4py.breakers import SentenceBreaker

    return list(SentenceBreaker(text, f"{language}@ss=standard"))


def paragraphs(conllu: str) -> list[list[str]]:
    found: list[list[str]] = [[]]
    for text in re.findall(r"(?m)^# text = (.*\S)", conllu):
        # Several treebanks have a space around every punctuation mark.
        closed = re.sub(r" ([.,;:!?)\]…।])|([(\[]) ", r"\1\2", text)
        found[-1].append(re.sub(r'" ([^"]*?) "', r'"\1"', closed))
        if len(found[-1]) == 8 or not FINAL.search(text):
            found.append([])
    return [sentences for sentences in found if sentences]


def boundaries(sentences: list[str]) -> set[int]:
    """Counted in letters and digits, so that it does not matter where a quotation mark goes."""
    ends = [0, *accumulate(sum(map(str.isalnum, sentence)) for sentence in sentences)]
    return set(ends) - {0, ends[-1]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    files = [f for f in find_files(parser.parse_args().data) if f.split == "dev"]
    cases = [
        (file.treebank[:2], sentences)
        for file in files
        if file.treebank not in NOT_RUNNING_PROSE
        for sentences in paragraphs(file.source.read_text())
    ]
    n_words = sum(len(sentence.split()) for _, sentences in cases for sentence in sentences)
    for split in (crac, sentencex, icu4py, pysbd, blingfire, sentence_splitter):
        if not find_spec(split.__name__):
            continue
        for language in {language for language, _ in cases}:
            split("Load it.", language)
        start = time.process_time()
        found = [split(" ".join(sentences), language) for language, sentences in cases]
        speed = n_words / (time.process_time() - start)
        pairs = [(boundaries(a), boundaries(b)) for (_, a), b in zip(cases, found, strict=True)]
        f1 = 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
        print(f"{split.__name__:18} F1 {f1:.2f} {speed:12,.0f} words/s", flush=True)


if __name__ == "__main__":
    main()
