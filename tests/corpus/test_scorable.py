import re

import pytest

from crac.corpus.formats.conllu import read_conllu
from crac.corpus.scorable import find_obstacles, heads_left_at_one
from crac.resources import EXAMPLES
from crac.source import Source

GOLD = (EXAMPLES / "es_example-corefud-test.conllu").read_text(encoding="utf-8")
ZERO = "0.1\t_\t_\tPRON\t_\t_\t_\t_\t2:nsubj\tEntity=(e1--1)\n"
BARE = GOLD.replace(ZERO, ZERO.replace("2:nsubj", "_"))


def read(text):
    return read_conllu(Source.from_bytes("f", text.encode()))


@pytest.mark.parametrize(
    ("original", "response", "expected"),
    [
        (GOLD, GOLD, []),
        (GOLD, GOLD.replace(ZERO, ""), []),
        (GOLD.replace(ZERO, ""), GOLD, []),
        (GOLD, GOLD.replace("= perro\n", "= gato\n"), [(1, 1, "changed-newdoc-id", False)]),
        (GOLD, GOLD.replace("perro-2", "2"), [(12, 2, "changed-sent-id", False)]),
        (GOLD, GOLD.replace("# sent_id = perro-2\n", ""), [(12, 2, "changed-sent-id", False)]),
        (GOLD, BARE, [(12, 2, "zero-without-deps", False)]),
        (BARE, BARE, [(12, 2, "zero-without-deps", True)]),
        (GOLD, BARE.replace("_\t_\tEntity=(e1--1)", "_\t_\t_"), []),
    ],
    ids=["same", "fewer", "more", "newdoc", "id", "no-id", "bare", "given-bare", "no-mention"],
)
def test_what_stops_the_official_scorer(original, response, expected):
    found = find_obstacles(read(original), read(response))
    assert [(o.line, o.sentence, o.kind, o.inherited) for o in found] == expected


def test_sentences_are_counted_through_the_file():
    second = GOLD.replace("= perro", "= gato")
    [found] = find_obstacles(read(GOLD + second), read(GOLD + second.replace("gato-2", "x")))
    assert (found.sentence, found.cause) == (6, "the sent_id was 'gato-2' and is now 'x'")


def test_heads_left_at_one():
    assert not heads_left_at_one(read(GOLD))
    assert not heads_left_at_one(read(GOLD.replace("--2", "--1", 1)))
    assert heads_left_at_one(read(GOLD.replace("--2", "--1")))


def test_a_first_word_that_is_the_head_in_the_tree_was_not_left_there():
    text = """# global.Entity = eid-etype-head-other
1 Ana _ PROPN _ _ 0 root _ Entity=(e1--1
2 Ruiz _ PROPN _ _ 1 flat _ Entity=e1)
"""
    assert not heads_left_at_one(
        read(re.sub(r"(?m)^\d.*", lambda r: r[0].replace(" ", "\t"), text))
    )
