"""How the scorer's time grows with one document's length.

    python benchmarks/scoring.py

The document is synthetic and hard for CEAF-e: a fifth of the response's mentions are in a random
wrong entity, which ties most entities into one assignment problem.
"""

import random
import time

from crac.corpus.document import Document, Entity, Mention, Sentence, Word
from crac.scoring.scorer import score_documents


def book(n_words: int, error_rate: float) -> Document:
    truth, noise = random.Random(0), random.Random(1)
    entities: dict[int, list[Mention]] = {}
    for start in range(0, n_words, 5):
        is_character = truth.random() < 0.4
        entity = truth.randrange(20) if is_character else 20 + start // 25 + truth.randrange(5)
        if noise.random() < error_rate:
            entity = noise.randrange(n_words // 25)
        length = 3 if noise.random() < error_rate else 2
        entities.setdefault(entity, []).append(Mention(tuple(range(start, start + length)), start))
    words = tuple(Word("word") for _ in range(n_words))
    sentences = tuple(Sentence(start, start + 20) for start in range(0, n_words, 20))
    return Document("book", words, sentences, tuple(Entity(tuple(m)) for m in entities.values()))


def main() -> None:
    for n_words in (30_000, 300_000):
        key, response = book(n_words, 0.0), book(n_words, 0.2)
        seconds = []
        for _ in range(3):
            start = time.process_time()
            conll = score_documents([key], [response]).conll
            seconds.append(time.process_time() - start)
        print(f"{n_words:,} words: CoNLL {conll:.4f}, best of 3 {min(seconds):.2f} s of CPU")


if __name__ == "__main__":
    main()
