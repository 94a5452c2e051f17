"""Finding the words that a language model meant, when it did not copy them all faithfully.

difflib takes quadratic time, which is too long for a novel. So phrases that occur once on each
side are paired first, and difflib sees only what lies between them, a window at a time.
"""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

_PHRASE_TOKENS = 4
_WINDOW_TOKENS = 200
_MAX_SLIDE_TOKENS = 20
_MAX_CHARACTER_PAIRS = 100_000

_Pair = tuple[int, int]  # the number of a token, and that of its word


def realign(
    tokens: Sequence[str], words: Sequence[str], sentence_starts: Collection[int]
) -> list[range]:
    """The words that each token stands for, in order.

    A token that was added has none, and one such as `del` for `de el` has several.
    """
    if tokens == words:
        return [range(n, n + 1) for n in range(len(words))]
    tokens, words = ([comparable(form) for form in side] for side in (tokens, words))
    same = []
    for anchor, some_tokens, some_words in _gaps(_anchors(tokens, words), tokens, words):
        same += [*_equal_pairs(tokens, words, some_tokens, some_words), *anchor]
    _slide_to_sentence_starts(same, tokens, words, sentence_starts)
    places: list[range] = []
    for pair, some_tokens, some_words in _gaps(same, tokens, words):
        if some_tokens:
            found = _changed(_part(tokens, some_tokens), _part(words, some_words))
            places += [some_words[place.start : place.stop] for place in found]
        places += [range(word, word + 1) for _, word in pair]
    return places


def comparable(form: str) -> str:
    return unicodedata.normalize("NFC", form).casefold()


def _part(forms: Sequence[str], numbers: range) -> Sequence[str]:
    return forms[numbers.start : numbers.stop]


def _gaps(
    pairs: list[_Pair], tokens: Sequence[str], words: Sequence[str]
) -> Iterator[tuple[list[_Pair], range, range]]:
    """Each pair in a list, with the unpaired tokens and words before it; then those at the end."""
    end = (len(tokens), len(words))
    for (i, j), after in pairwise([(-1, -1), *pairs, end]):
        yield [] if after == end else [after], range(i + 1, after[0]), range(j + 1, after[1])


def _anchors(tokens: Sequence[str], words: Sequence[str]) -> list[_Pair]:
    """The starts of the most unique phrases that are in the same order, as in patience diff."""
    in_words = _unique_phrases(words)
    pairs = [(i, in_words[p]) for p, i in _unique_phrases(tokens).items() if p in in_words]
    ends: list[int] = []  # The least last word of a chain of each length.
    depths = []
    for _, word in pairs:
        depths.append(bisect_left(ends, word))
        ends[depths[-1] : depths[-1] + 1] = [word]
    chain: list[_Pair] = []
    for pair, depth in zip(reversed(pairs), reversed(depths), strict=True):
        if depth == len(ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]


def _unique_phrases(forms: Sequence[str]) -> dict[tuple[str, ...], int]:
    phrases = list(zip(*(forms[n:] for n in range(_PHRASE_TOKENS)), strict=False))
    counts = Counter(phrases)
    return {phrase: start for start, phrase in enumerate(phrases) if counts[phrase] == 1}


def _equal_pairs(
    tokens: Sequence[str], words: Sequence[str], left: range, right: range
) -> Iterator[_Pair]:
    """Pair equal forms among the tokens numbered `left` and the words numbered `right`."""
    tail = []
    while left and right:
        if tokens[left[0]] == words[right[0]]:
            yield left[0], right[0]
            left, right = left[1:], right[1:]
        elif tokens[left[-1]] == words[right[-1]]:
            tail.append((left[-1], right[-1]))
            left, right = left[:-1], right[:-1]
        else:
            window = _part(tokens, left[:_WINDOW_TOKENS]), _part(words, right[:_WINDOW_TOKENS])
            found = list(_matches(*window))
            # What follows the window may suit its second half better, so that is matched again.
            found = [pair for pair in found if max(pair) < _WINDOW_TOKENS // 2] or found[:1]
            yield from ((left[i], right[j]) for i, j in found)
            i, j = found[-1] if found else (_WINDOW_TOKENS // 2, _WINDOW_TOKENS // 2)
            left, right = left[i + 1 :], right[j + 1 :]
    yield from reversed(tail)


def _matches(one: Sequence[str], other: Sequence[str]) -> Iterator[_Pair]:
    for i, j, size in SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks():
        yield from ((i + n, j + n) for n in range(size))


def _slide_to_sentence_starts(
    pairs: list[_Pair], tokens: Sequence[str], words: Sequence[str], starts: Collection[int]
) -> None:
    """Prefer a whole sentence dropped or added to an equally long stretch across two.

    Of `The dog ran . The cat sat .`, the answer `The cat sat .` has the second `The`.
    """
    for k in range(len(pairs) - 1):
        (i, j), (next_i, next_j) = pairs[k : k + 2]
        if (next_i == i + 1) == (next_j == j + 1) or next_j in starts:
            continue
        for n in range(1, min(_MAX_SLIDE_TOKENS, k + 1) + 1):
            if pairs[k + 1 - n] != (i + 1 - n, j + 1 - n):
                break
            if tokens[next_i - n] != words[next_j - n]:
                break
            if next_j - n in starts:
                pairs[k + 1 - n : k + 1] = [(next_i - m, next_j - m) for m in range(n, 0, -1)]
                break
        if pairs[k] != (i, j):
            continue
        for n in range(1, min(_MAX_SLIDE_TOKENS, len(pairs) - k - 1) + 1):
            if pairs[k + n] != (next_i + n - 1, next_j + n - 1) or tokens[i + n] != words[j + n]:
                break
            if j + n + 1 in starts:
                pairs[k + 1 : k + 1 + n] = [(i + m, j + m) for m in range(1, n + 1)]
                break


def _changed(tokens: Sequence[str], words: Sequence[str]) -> list[range]:
    """Place tokens that equal none of the words: by their letters, and the rest in order."""
    places = _by_letters(tokens, words)
    placed = [n for n, place in enumerate(places) if place]
    for before, after in pairwise([-1, *placed, len(tokens)]):
        first = places[before].stop if before >= 0 else 0
        stop = places[after].start if after < len(tokens) else len(words)
        for token, word in zip(range(before + 1, after), range(first, stop), strict=False):
            places[token] = range(word, word + 1)
    return places


def _by_letters(tokens: Sequence[str], words: Sequence[str]) -> list[range]:
    """A token stands for the neighbouring words that share half of its letters, or of theirs."""
    token_at, word_at = ([n for n, form in enumerate(s) for _ in form] for s in (tokens, words))
    shared: list[Counter[int]] = [Counter() for _ in tokens]
    if len(token_at) * len(word_at) <= _MAX_CHARACTER_PAIRS:
        for i, j in _matches("".join(tokens), "".join(words)):
            shared[token_at[i]][word_at[j]] += 1
    places = []
    for token, counts in zip(tokens, shared, strict=True):
        alike = {w: n for w, n in counts.items() if 2 * n >= min(len(token), len(words[w]))}
        first = stop = max(alike, key=alike.__getitem__, default=0)
        while first - 1 in alike:
            first -= 1
        while stop in alike:
            stop += 1
        places.append(range(first, stop))
    return places
