"""How often `--language auto` is right about one short sentence.

    python benchmarks/detection.py RAW

RAW holds JSON Lines files with `sentences`, each named after its language.
"""

import json
import random
import sys
from pathlib import Path

from crac.corpus.text.detection import text_language
from crac.corpus.text.languages import AUTO


def main() -> None:
    rng, right = random.Random(1), {(3, 6): [], (7, 12): [], (13, 25): []}
    for file in sorted(Path(sys.argv[1]).rglob("*.jsonl")):
        lines = file.read_bytes().splitlines()
        sentences = [words for line in lines for words in json.loads(line)["sentences"]]
        for (least, most), results in right.items():
            fitting = [
                words for words in sentences if least <= sum(map(str.isalpha, words)) <= most
            ]
            for words in rng.sample(fitting, min(100, len(fitting))):
                results.append(text_language(" ".join(words), AUTO) == file.stem)
    for (least, most), results in right.items():
        print(f"{least} to {most} words: {sum(results) / len(results):.1%} of {len(results)}")


if __name__ == "__main__":
    main()
