import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.model.generator.grammar import Grammar
from crac.model.generator.prompts import (
    OUTCOMES,
    count_outcomes,
    harmless,
    output_units,
    parse,
    valid_spans,
)

WORDS = ["Anna", "saw", "her", "dog", ",", "Rex"]
GOLD = [(0, 0), (2, 2), (2, 5)]
STOP = -1

forms = st.sampled_from(["text", "indices"])
awkward = st.sampled_from(["|", "(1-2)", "(", ")", "-", "7", "a", "ab", "٣"])


@st.composite
def sentences(draw):
    words = [harmless(word) for word in draw(st.lists(awkward, min_size=1, max_size=12))]
    spans = [(a, b) for a in range(len(words)) for b in range(a, len(words))]
    return words, sorted(draw(st.sets(st.sampled_from(spans), max_size=6)))


def letters(unit):
    return tuple(map(ord, f" {unit}"))


def test_the_two_forms():
    assert " ".join(output_units(WORDS, GOLD, "text")) == (
        "Anna (0-0) | her (2-2) | her dog , Rex (2-5)"
    )
    assert " ".join(output_units(WORDS, GOLD, "indices")) == "0 0 | 2 2 | 2 5"


@pytest.mark.parametrize(
    ("output", "outcome", "spans"),
    [
        ("her dog, Rex (2-5)", "correct", [(2, 5)]),
        ("Anna (0-0) | Anna (0-0) |", "correct", [(0, 0)]),
        ("her dog", "no_indices", []),
        ("Anna (0-0), her (2-2)", "wrong_delimiter", [(0, 0), (2, 2)]),
        ("Anna (1-1)", "wrong_indices", [(1, 1)]),
        ("Anna (3-2)", "wrong_indices", []),
        ("her cat (2-5)", "wrong_string", [(2, 5)]),
        ("dog (3-6)", "wrong_both", []),
    ],
)
def test_each_kind_of_error_is_counted(output, outcome, spans):
    items = parse(output, "text")
    assert count_outcomes(items, WORDS, GOLD, "text") == {outcome: 1}
    assert valid_spans(items, len(WORDS)) == spans


@given(st.lists(st.text() | awkward | st.just("9" * 5000)).map("".join), forms)
def test_any_output_parses(output, form):
    items = parse(output, form)
    assert all(0 <= a <= b < len(WORDS) for a, b in valid_spans(items, len(WORDS)))
    counts = count_outcomes(items, WORDS, GOLD, form)
    assert set(counts) <= set(OUTCOMES) and counts.total() == len(set(items))


@given(sentences(), forms)
def test_a_target_reads_back_and_is_in_the_grammar(sentence, form):
    words, spans = sentence
    units = output_units(words, spans, form)
    items = parse(" ".join(units), form)
    assert valid_spans(items, len(words)) == spans
    assert count_outcomes(items, words, spans, form)["correct"] == len(items) == len(spans)
    grammar = Grammar(words, form, letters, STOP)
    for token in [*(token for unit in units for token in letters(unit)), STOP]:
        assert token in grammar.allowed()
        grammar.advance(token)


@given(sentences(), forms, st.randoms(use_true_random=False))
def test_whatever_the_grammar_allows_is_sound(sentence, form, rng):
    words, output = sentence[0], ""
    grammar = Grammar(words, form, letters, STOP)
    while (token := rng.choice(grammar.allowed())) != STOP:
        grammar.advance(token)
        output += chr(token)
    spans = valid_spans(parse(output, form), len(words))
    assert output.split() == output_units(words, spans, form)
