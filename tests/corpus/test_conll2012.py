from collections import Counter

import pytest

from crac.corpus.document import Entity, Mention
from crac.corpus.files.discovery import find_files
from crac.corpus.formats.conll2012 import read_conll2012, write_conll2012
from crac.errors import InputError
from crac.source import Source

WORDS = ["Ihr", "Hund", "bellt"]
SHAPES = {  # a row, and its cell for no coreference
    "ontonotes": ("d   0   {n}   {word}   NN   *   -   -   -   -   *   (ARG0*)   {cell}", "-"),
    "litbank": ("d\t0\t{n}\t{word}\t_\t_\t_\t_\t_\t_\t_\t_\t{cell}", ""),
    "gerdracor": ("d\t000\t{n}\t{word}\tNN\t*\tx\tsg\tfem\t(PER*)\t{cell}\r", "-"),
    "tueba": ("T1.2  7  {id}  {word}  NN  (NX:ON*)  x  -  -  -  *  {cell}", "-"),
    "semeval": (
        "{id}\t{word}\tx\tx\tNN\tNN\t_\t_\t0\t0\tROOT\tROOT\t(person)\t_\t_\t_\t{cell}",
        "_",
    ),
    "numeric name": ("1\t0\t{n}\t{word}\t{cell}", "-"),
    "stray tab": ("d\t0\t{n}\t{word}\tNN\t{cell}\t", "-"),
}


def source(text):
    return Source.from_bytes("f.conll", text.encode())


def file(shape, cells, header="(d); part 000"):
    row, blank = SHAPES[shape]
    rows = [
        row.format(n=n, id=n + 1, word=word, cell=cell or blank)
        for n, (word, cell) in enumerate(zip(WORDS, cells, strict=True))
    ]
    return "\n".join([f"#begin document {header}", *rows, "", "#end document", ""])


def spans(document):
    return [[(m.start, m.end) for m in entity.mentions] for entity in document.entities]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_read_and_only_its_coreference_rewritten(shape):
    given = source(file(shape, ["(5|(7)", "5)", ""]))
    (document,) = read_conll2012(given)
    assert [(w.form, w.upos) for w in document.words] == [(word, None) for word in WORDS]
    assert document.sentences[0].speaker is None
    assert spans(document) == [[(0, 2)], [(0, 1)]]
    predicted = document.with_entities((Entity((Mention((1, 2), 1),)),))
    assert write_conll2012(given, [predicted]) == file(shape, ["", "(0", "0)"])


def test_parts_are_documents_with_their_own_entities():
    headers = ["(a/b); part 000", "(a/b); part 002", "T990507.2"]
    text = "".join(file("ontonotes", ["(1)", "", ""], header) for header in headers)
    documents = read_conll2012(source(text))
    assert [d.id for d in documents] == ["a/b", "a/b_part2", "T990507.2"]
    assert [spans(d) for d in documents] == [[[(0, 1)]]] * 3


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["(1|(1", "1)", "1)"], [[(0, 3), (0, 2)]]),
        (["(1", "1)|(1", "1)"], [[(0, 2), (1, 3)]]),
        (["(12(3)", "", "12)"], [[(0, 3)], [(0, 1)]]),
    ],
)
def test_brackets(cells, expected):
    assert spans(read_conll2012(source(file("tueba", cells)))[0]) == expected


@pytest.mark.parametrize(("values", "speaker"), [("AAA", "A"), ("ABA", None), ("___", None)])
def test_the_tenth_column_is_a_speaker_only_if_it_behaves_like_one(values, speaker):
    rows = "".join(f"d 0 {n} w X * - - - {value} * -\n" for n, value in enumerate(values))
    (document,) = read_conll2012(source(f"#begin document (d)\n{rows}#end document"))
    assert document.sentences[0].speaker == speaker


def test_unpartnered_brackets_are_dropped_with_a_warning(caplog):
    (document,) = read_conll2012(source(file("litbank", ["(1)", "2)", "(3"])))
    assert spans(document) == [[(0, 1)]]
    assert "f.conll:3: ignoring 2 coreference bracket(s)" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#begin document (d)\nd 0 0 a -\n", ":1: document d has no '#end document'"),
        ("#begin document (d)\n#begin document (e)\n#end document", ":1: document d has no"),
        ("#end document\n", ":1: '#end document' without"),
        ("1\ta\t_\t_\t_\t_\t0\troot\t_\t_\n", ":1: expected '#begin document'"),
        ("#begin document (d)\nd 0 0 a -\nd 0 1\n#end document", ":3: expected 'document part"),
        ("#begin document (d)\n1 a -\n3 b -\n#end document", ":3: expected 'document part"),
        ("#begin document (d)\nd 0 0 a NN\n#end document", ":2: the last column must be"),
    ],
)
@pytest.mark.parametrize("entities", [True, False])
def test_faults_are_located(text, message, entities):
    with pytest.raises(InputError, match=f"^f.conll{message}"):
        read_conll2012(source(text), entities=entities)


def test_the_literary_corpora(shared_data):
    counts = Counter()
    for found in find_files(shared_data / "literary.zip", (".conll",)):
        (document,) = read_conll2012(found.source)
        corpus = "plays" if "gerdracor" in str(found.source) else "novels"
        counts[corpus] += 1
        counts[corpus, "words"] += len(document.words)
        counts[corpus, "mentions"] += sum(len(entity.mentions) for entity in document.entities)
        assert not any(sentence.speaker for sentence in document.sentences)
    # Rows and opening brackets, counted with awk; four brackets in the plays never close.
    assert counts == {
        "plays": 8,
        ("plays", "words"): 258_370,
        ("plays", "mentions"): 57_784 - 4,
        "novels": 100,
        ("novels", "words"): 210_532,
        ("novels", "mentions"): 29_103,
    }
