import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crac.corpus.document import Entity, Mention
from crac.corpus.formats.conllu import format_conllu, read_conllu, write_conllu
from crac.corpus.text.offsets import from_text
from crac.corpus.validation import validate
from crac.corpus.wellformed import legal_entities
from crac.corpus.zeros import Zero, with_zeros, without_empty_nodes
from crac.source import Source

# A multiword token, SpaceAfter=No, an old zero, and an elided verb that other words depend on.
WITH_NODES = """# newdoc id = a
# sent_id = a1
# text = Salió del bar.
0.1 _ _ PRON _ _ _ _ 1:nsubj _
1 Salió salir VERB _ _ 0 root 0:root _
2-3 del _ _ _ _ _ _ _ _
2 de de ADP _ _ 4 case 4:case _
3 el el DET _ _ 4 det 4:det _
4 bar bar NOUN _ _ 1 obl 1:obl:de SpaceAfter=No
5 . . PUNCT _ _ 1 punct 1:punct _

# sent_id = a2
# text = Ana café
1 Ana Ana PROPN _ _ 0 root 1.1:nsubj _
1.1 toma tomar VERB _ _ _ _ 0:root _
2 café café NOUN _ _ 1 orphan 1.1:obj _

# newdoc id = b
# sent_id = b1
# text = Llueve
1 Llueve llover VERB _ _ 0 root 0:root _

"""
WITH_NODES = re.sub(r"(?m)^\d.*", lambda row: row[0].replace(" ", "\t"), WITH_NODES)
WITHOUT_DEPS = re.sub(r"(?m)^\d+\.\d.*\n", "", WITH_NODES)
WITHOUT_DEPS = re.sub(r"(?m)^((?:[^\t\n]+\t){8})[^\t]+", r"\1_", WITHOUT_DEPS)


def source(text):
    return Source.from_bytes("x.conllu", text.encode())


def rows_but_deps(text):
    rows = [line.split("\t") for line in text.splitlines() if re.match(r"[\d-]+\t", line)]
    return [(*row[:8], "SpaceAfter=No" in row[9]) for row in rows]


def basic(document):
    return [(w.form, w.lemma, w.upos, w.parent, w.deprel) for w in document.words]


@pytest.mark.parametrize("text", [WITH_NODES, WITHOUT_DEPS], ids=["enhanced", "basic"])
@settings(max_examples=60)
@given(data=st.data())
def test_any_zeros_give_a_valid_file_and_removing_them_gives_the_input(text, data):
    inputs = list(map(without_empty_nodes, read_conllu(source(text))))
    outputs = []
    for document in inputs:
        relations = st.lists(st.sampled_from(["nsubj", "obj", "nmod:att"]), max_size=2)
        zeros = [Zero(n, r) for n in range(len(document.words)) for r in data.draw(relations)]
        document = with_zeros(document, zeros)
        numbers = st.integers(0, len(document.words) - 1)
        spans = st.tuples(numbers, numbers, numbers).map(sorted)
        entities = [
            Entity(tuple(Mention(tuple(range(a, b + 1)), head) for a, head, b in cluster))
            for cluster in data.draw(st.lists(st.lists(spans, max_size=3), max_size=3))
        ]
        outputs.append(document.with_entities(legal_entities(document, entities)))

    written = write_conllu(source(text), outputs)
    assert validate(source(written)) == []
    assert rows_but_deps(written) == rows_but_deps(text)
    for read, output, original in zip(read_conllu(source(written)), outputs, inputs, strict=True):
        assert [w.deps for w in read.words if w.is_empty] == [
            w.deps for w in output.words if w.is_empty
        ]
        assert set(read.mentions) == set(output.mentions)
        assert basic(without_empty_nodes(read)) == basic(original)


def test_a_zero_is_written_straight_after_its_parent_with_only_an_id_and_deps():
    first, second = read_conllu(source(WITHOUT_DEPS))
    first = with_zeros(first, [Zero(0, "nsubj")]).with_entities((Entity((Mention((1,), 1),)),))
    lines = write_conllu(source(WITHOUT_DEPS), [first, second]).splitlines()
    assert lines[4:7] == [
        "1\tSalió\tsalir\tVERB\t_\t_\t0\troot\t0:root\t_",
        "1.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\tEntity=(e1--1)",
        "2-3\tdel\t_\t_\t_\t_\t_\t_\t_\t_",
    ]


@pytest.mark.parametrize("text", [WITH_NODES, WITHOUT_DEPS], ids=["enhanced", "basic"])
def test_a_file_keeps_its_own_nodes_and_deps_as_written(text):
    written = write_conllu(source(text), read_conllu(source(text)))
    assert re.sub("# global.*\n", "", written) == text


def test_a_mention_takes_in_a_zero_inside_it_but_none_after_it():
    document = from_text("La casa roja cayó", language="es")
    document = document.with_entities((Entity((Mention((0, 1, 2), 2),)),))
    widened = with_zeros(document, [Zero(1, "nmod"), Zero(2, "nmod")])
    assert widened.mentions == [Mention((0, 1, 2, 3), 3)]
    assert [word.offsets for word in widened.words if word.is_empty] == [(7, 7), (12, 12)]
    assert without_empty_nodes(widened) == document
    assert validate(source(format_conllu([widened]))) == []
