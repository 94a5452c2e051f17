"""Time and peak memory of whole commands: start-up, and one document of a book's length.

    python benchmarks/book.py LITERARY [--words 30000 300000] [--model MODEL]

The book is the German plays of LITERARY/de_gerdracor as plain text, repeated as needed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from corpora import token_lists

import crac
from crac.corpus.files.treebanks import find_treebanks, read_all


def measure(label: str, *arguments: object) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "crac", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{label}: {wall:.2f} s, {cpu:.2f} s of CPU, {usage.ru_maxrss / 1e6:.2f} GB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--words", type=int, nargs="*", default=[30_000, 300_000])
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    example = next(Path(crac.__file__).parent.glob("examples/de_*"))
    measure("--help", "--help")
    measure("score", "score", example, example)

    plays = read_all(find_treebanks(options.data)["de_gerdracor"].train)
    sentences = [sentence for play in plays for sentence in token_lists(play)]
    with tempfile.TemporaryDirectory() as folder:
        for n_words in [10, *options.words]:
            book, written = Path(folder, "book.txt"), 0
            with book.open("w", encoding="utf-8") as file:
                for sentence in cycle(sentences):
                    print(*sentence, file=file)
                    if (written := written + len(sentence)) >= n_words:
                        break
            arguments = book, "--language", "de", "--model", options.model
            measure(f"predict, {written} words", "predict", *arguments)


if __name__ == "__main__":
    main()
