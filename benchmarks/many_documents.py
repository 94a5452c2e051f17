"""Time and peak memory of `crac predict` on many short documents.

    python benchmarks/many_documents.py RAW [--documents 1000 100000] [--model DIR]

RAW holds JSON Lines files with `sentences`, each named after its language. A document is two of
those sentences, and the languages take turns. The documents go in as one file in which each line
names its language, as the same through a pipe, and as a folder of texts with `--language auto`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

LAYOUTS = ("file", "pipe", "folder")


def texts(path: Path) -> Iterator[str]:
    """For ever, and without holding them: a child's peak memory starts from its parent's."""
    while True:
        with path.open(encoding="utf-8") as lines:
            for line in lines:
                sentences = [" ".join(words) for words in json.loads(line)["sentences"]]
                yield from (" ".join(sentences[n : n + 2]) for n in range(0, len(sentences), 2))


def write_input(files: list[Path], n_documents: int, max_words: int | None, folder: Path) -> int:
    """Returns the number of words."""
    n_words, languages = 0, cycle([(file.stem, texts(file)) for file in files])
    (folder / "texts").mkdir()
    with (folder / "in.jsonl").open("w", encoding="utf-8") as lines:
        for number, (language, stream) in enumerate(islice(languages, n_documents)):
            text = " ".join(next(stream).split()[:max_words])
            n_words += len(text.split())
            print(json.dumps({"id": number, "language": language, "text": text}), file=lines)
            (folder / "texts" / f"{number}.txt").write_text(text, encoding="utf-8")
    return n_words


def measure(layout: str, folder: Path, options: list[str]) -> str:
    arguments = {"file": ["in.jsonl"], "pipe": ["-"], "folder": ["texts", "--language", "auto"]}
    given = [str(folder / a) if a in ("in.jsonl", "texts") else a for a in arguments[layout]]
    command = [sys.executable, "-m", "crac", "predict", *given, "-o", str(folder / "out.jsonl")]
    start = time.perf_counter()
    with (folder / "in.jsonl").open("rb") as lines, (folder / "log").open("wb") as log:
        process = subprocess.Popen([*command, *options], stdin=lines, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{wall:.0f} s, {cpu:.0f} s of CPU, {usage.ru_maxrss * 1024 / 1e9:.3f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path)
    parser.add_argument("--documents", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--languages", nargs="+", help="by default, all in RAW")
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=LAYOUTS)
    parser.add_argument("--max-words", type=int, help="cut each document, to save time")
    parser.add_argument("--model")
    options = parser.parse_args()
    files = sorted(options.raw.rglob("*.jsonl"))
    files = [file for file in files if not options.languages or file.stem in options.languages]
    if not files:
        sys.exit(f"{options.raw} has no such .jsonl files")
    more = ["--resolved-text", *(["--model", options.model] if options.model else [])]
    for n_documents in options.documents:
        with tempfile.TemporaryDirectory() as folder:
            n_words = write_input(files, n_documents, options.max_words, Path(folder))
            for layout in options.layouts:
                result = measure(layout, Path(folder), more)
                print(f"{layout}, {n_documents} documents, {n_words} words: {result}", flush=True)


if __name__ == "__main__":
    main()
