"""The LLM track's plaintext and JSON, read and written against a skeleton."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crac.corpus.document import ROOT, Entity, Mention
from crac.corpus.files.discovery import find_files
from crac.corpus.formats.conllu import format_conllu, read_conllu, write_conllu
from crac.corpus.formats.table import fit, format_documents, read_documents
from crac.corpus.text.offsets import from_tokens
from crac.corpus.validation import validate
from crac.corpus.wellformed import legal_entities
from crac.corpus.zeros import Zero, with_zeros, without_empty_nodes
from crac.errors import InputError
from crac.scoring.alignment import align
from crac.scoring.scorer import Counts
from crac.source import Source
from tests.scoring.notation import parse

FORMATS = ["llm-text", "llm-json"]
GOLD = """# newdoc id = d1
# global.Entity = eid-etype-head-other
# sent_id = s1
# text = La hermana de Ana llegó
1 La el DET _ _ 2 det 2:det Entity=(e5--2
2 hermana hermana NOUN _ _ 5 nsubj 5:nsubj _
3 de de ADP _ _ 4 case 4:case _
4 Ana Ana PROPN _ _ 2 nmod 2:nmod Entity=(e7--1)e5)
5 llegó llegar VERB _ _ 0 root 0:root _

# sent_id = s2
# text = Compró pan
0.1 _ _ PRON _ _ _ _ 1:nsubj Entity=(e5--1)
1 Compró comprar VERB _ _ 0 root 0:root _
2 pan pan NOUN _ _ 1 obj 1:obj _

"""
GOLD = re.sub(r"(?m)^\d.*", lambda row: row[0].replace(" ", "\t"), GOLD)
LINE = "La|[e1 hermana de Ana|[e2],e1] llegó Compró ##|[e1] pan\n"
RECORD = {
    "doc_id": "d1",
    "tokens": ["La", "hermana", "de", "Ana", "llegó", "Compró", "##", "pan"],
    "clusters_token_offsets": [[[0, 3], [6, 6]], [[3, 3]]],
    "clusters_text_mentions": [["La hermana de Ana", "##"], ["Ana"]],
}


def source(text):
    return Source.from_bytes("x", text.encode())


def read(text, format="llm-text", skeleton=None):
    skeleton = skeleton or read_conllu(source(GOLD))
    return read_documents(source(text), format=format, skeleton=skeleton)


def written(documents, format="llm-text"):
    return format_documents(fit(documents, format)[0], format)


def content(document):
    return (
        [(word.form, word.is_empty and word.deps[0][0]) for word in document.words],
        sorted(sorted(m.words for m in entity.mentions) for entity in document.entities),
    )


def test_the_organisers_example_is_written():
    gold = read_conllu(source(GOLD))
    assert written(gold) == LINE
    assert json.loads(written(gold, "llm-json")) == [RECORD]
    assert fit(gold, "llm-text")[1] == ["the relations of 1 empty node(s)"]


@pytest.mark.parametrize(
    ("text", "format"), [(LINE, "llm-text"), (json.dumps([RECORD], indent=1), "llm-json")]
)
@pytest.mark.parametrize("dress", [str, lambda t: f"\ufeff\n \n{t}\n\n".replace("\n", "\r\n")])
def test_the_organisers_example_is_read_with_heads_from_the_tree(text, format, dress, caplog):
    (document,) = read(dress(text), format)
    assert [entity.mentions for entity in document.entities] == [
        (Mention((0, 1, 2, 3), 1), Mention((6,), 6)),
        (Mention((3,), 3),),
    ]
    assert "1.1\t_\t_\t_\t_\t_\t_\t_\t1:dep\tEntity=(e1--1)\n" in write_conllu(
        source(GOLD), [document]
    )
    assert caplog.text == ""


def test_nothing_of_the_skeletons_coreference_or_zeros_leaks():
    (document,) = read("La hermana de Ana llegó Compró pan")
    assert not document.entities and len(document.words) == 7


@pytest.mark.parametrize(
    ("answer", "repaired", "counts"),
    [
        (
            "hermana|[e1 de Anna|[e2],e1] llegó y Compró ##|[e1] pan",
            "La hermana|[e1 de Ana|[e2],e1] llegó Compró ##|[e1] pan",
            "1 word(s) dropped; 1 token(s) added; 1 token(s) changed",
        ),
        (
            "Sí|[e1 La hermana de Ana misma|[e2],e1] llegó Compró pan",
            "La|[e1 hermana de Ana|e1] llegó Compró pan",
            "2 token(s) added; 1 mention(s) of added tokens only",
        ),
        (
            "La|[e1 hermana|e2] de Ana llegó Compró pan|e1]",
            "La|[e1] hermana|[e2] de Ana llegó Compró pan|[e1]",
            "3 bracket(s) unmatched",
        ),
        (
            "La|[e1 hermana de Ana llegó Compró|[e1 pan|e1]",
            "La|[e1] hermana de Ana llegó Compró|[e1 pan|e1]",
            "1 bracket(s) unmatched",
        ),
        (
            "La hermana de Ana|[e1],[e2] llegó Compró pan|[e2]",
            "La hermana de Ana|[e1] llegó Compró pan|[e1]",
            "1 mention(s) repeating a span",
        ),
        (
            "##él|[e1] La hermana de Ana llegó Compró pan",
            "La ##él|[e1] hermana de Ana llegó Compró pan",
            "1 zero(s) before any word",
        ),
        (
            "La hermana de Ana llegó Compró pan" + " ##" * 11,
            "La hermana de Ana llegó Compró pan" + " ##" * 9,
            "2 token(s) added",
        ),
    ],
)
def test_repairs_are_counted(answer, repaired, counts, caplog):
    assert written(read("\n" + answer)) == repaired + "\n"
    assert len(caplog.messages) == 1 and f"document 1 on line 2: {counts}" in caplog.text


def test_a_closing_bracket_takes_the_latest_opening_of_its_entity():
    (document,) = read("La|[e1 hermana|[e1 de|e1] Ana|e1] llegó Compró pan")
    assert content(document)[1] == [[(0, 1, 2, 3), (1, 2)]]


def test_json_offsets_count_the_models_tokens(caplog):
    record = {
        "tokens": ["hermana", "de", "Ana", "llegó", "Compró", "pan"],
        "clusters_token_offsets": [[[2, 2], [3, 4]]],
    }
    documents = read(json.dumps([record]), "llm-json")
    assert written(documents) == "La hermana de Ana|[e1] llegó|[e1] Compró|[e1] pan\n"
    assert "1 word(s) dropped; 1 mention(s) crossing a sentence" in caplog.text


def test_offsets_that_contradict_their_texts_are_pointed_out(caplog):
    read(json.dumps([RECORD | {"clusters_token_offsets": [[[0, 4], [6, 6]]]}]), "llm-json")
    assert "x:1: 1 mention(s) in clusters_text_mentions are not the tokens" in caplog.text


@pytest.mark.parametrize(
    "token",
    ["Ana|[e2,", "Ana|(e2)", "Ana|[e2]]", "Ana|e2", "Ana[e2]", "|[e2]", "Ana|[2]", "Ana|[e2]|[e3]"],
)
def test_unreadable_marks_are_named(token):
    with pytest.raises(InputError, match=r"x:3: document 1: cannot read the marks of token 4, "):
        read(f"\n\nLa hermana de {token} llegó Compró pan")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"x: ends before document 'd1': the skeleton has 1 document\(s\) and this file 0"),
        (LINE + "\n" + LINE, "x:3: one document too many"),
        ("Here is the answer:\n" + LINE, "x:1: document 1: is not the text of .*'d1'.* file 2"),
        ("El perro de Juan ladró toda la noche", "x:1: document 1: is not the text of"),
    ],
)
def test_lines_that_are_not_the_skeletons_documents_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_model_may_stop_early_and_then_run_on(caplog):
    words = [f"w{n}" for n in range(200)]
    (document,) = read(
        " ".join(["w0|[e1]", *words[1:30], *["ha"] * 100]), skeleton=[from_tokens([words])]
    )
    assert content(document)[1] == [[(0,)]]
    assert "70 word(s) dropped; 100 token(s) changed" in caplog.text


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("{", "x:4: not valid JSON"),
        ("[]", "x:3: document 2: expected an object"),
        ('{"tokens": []}', 'x:3: .* and "clusters_token_offsets"'),
        (RECORD | {"tokens": "La hermana"}, "x:3: .*a list of strings"),
        (RECORD | {"clusters_token_offsets": {}}, "x:3: .*lists of mentions"),
        (RECORD | {"clusters_token_offsets": [[0, 3]]}, "x:3: .*last token], not 0"),
        (RECORD | {"clusters_token_offsets": [[[7, 8]]]}, "x:3: .*not a span of the 8 tokens"),
        (RECORD | {"clusters_token_offsets": [[[-1, 0]]]}, "x:3: .*not a span"),
    ],
)
def test_unreadable_json_is_named(second, message):
    second = second if isinstance(second, str) else json.dumps(second)
    with pytest.raises(InputError, match=message):
        read(f"[\n{json.dumps(RECORD)},\n{second}\n]", "llm-json", read_conllu(source(GOLD)) * 2)


def test_a_zero_moves_behind_its_parent_and_out_of_a_mention():
    words = list((document := parse("[1 [2 ∅>3:nsubj ] *a b ] c\n[2 ∅ ] d")).words)
    words[0] = replace(words[0], form="él")
    words[4] = replace(words[4], form="_", deps=((ROOT, "root"),))
    fitted, losses = fit([replace(document, words=tuple(words))], "llm-text")
    assert format_documents(fitted, "llm-text") == "a|[e1 b|e1] c ##él|[e2] d ##|[e2]\n"
    assert "a parent of 1 empty node(s)" in losses
    assert "the headless pieces of 1 discontinuous mention(s)" in losses


def test_a_word_that_looks_like_a_zero_stays_a_word():
    skeleton = [from_tokens([["##", "a", "b", "c", "###"]])]
    (document,) = read("##|[e1] a b ##|[e1] c ###", skeleton=skeleton)
    assert [word.is_empty for word in document.words] == [False] * 3 + [True] + [False] * 2


FORMS = st.sampled_from(["a", "b", "Ü", "#", "##x", "_", "|", "a|b", "[e1]", ",", "1 000", '"'])


@st.composite
def skeletons(draw):
    sentences = st.lists(st.lists(FORMS, min_size=1, max_size=5), min_size=1, max_size=3)
    texts = draw(st.lists(sentences, min_size=1, max_size=2))
    return source(format_conllu(from_tokens(text, id=f"d{n}") for n, text in enumerate(texts)))


def annotated(draw, document):
    parents = draw(st.lists(st.integers(0, len(document.words) - 1), max_size=3))
    document = with_zeros(document, [Zero(parent, "nsubj") for parent in sorted(parents)])
    numbers = st.integers(0, len(document.words) - 1)
    clusters = draw(
        st.lists(st.lists(st.tuples(numbers, numbers).map(sorted), max_size=4), max_size=3)
    )
    entities = [
        Entity(tuple(Mention(tuple(range(first, last + 1)), first) for first, last in cluster))
        for cluster in clusters
    ]
    return document.with_entities(legal_entities(document, entities))


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=60)
@given(skeletons(), st.data())
def test_round_trip_to_a_valid_file(format, skeleton, data):
    bare = read_conllu(skeleton)
    originals = [annotated(data.draw, document) for document in bare]
    back = source(write_conllu(skeleton, read(written(originals, format), format, bare)))
    assert validate(back) == []
    assert list(map(content, read_conllu(back))) == list(map(content, originals))


MARKS = st.lists(st.sampled_from(["[e1", "e1]", "[e1]", "[e2", "e2]"]), max_size=2).map(",".join)
EDITS = st.sampled_from(["{}", "{}", "{}", "{} ##", "## {}", "{}s", "x {}", "{} x", ""])


@settings(max_examples=60)
@given(st.data())
def test_any_sloppy_answer_gives_a_valid_file_with_the_skeletons_words(data):
    skeleton = read_conllu(source(GOLD))
    words = [word.form for word in without_empty_nodes(skeleton[0]).words]
    spoilt = data.draw(st.sets(st.sampled_from(words), max_size=3))
    tokens = " ".join(data.draw(EDITS).format(w) if w in spoilt else w for w in words).split()
    documents = read(" ".join(f"{token}|{data.draw(MARKS)}".rstrip("|") for token in tokens))
    back = source(write_conllu(source(GOLD), documents))
    assert validate(back, made_from=source(GOLD)) == []
    assert set(read_conllu(back)[0].mentions) == set(documents[0].mentions)


@pytest.mark.parametrize("format", FORMATS)
def test_a_real_treebank_with_zeros_comes_back(shared_data, format):
    files = find_files(shared_data / "treebanks.zip")
    (file,) = (f for f in files if (f.treebank, f.split) == ("hu_korkor", "dev"))
    gold = read_conllu(file.source)
    back = read(written(gold, format), format, gold)
    pairs = zip(gold, back, strict=True)
    counts = sum((Counts.of(align(*p, match="head", singletons=False)) for p in pairs), Counts())
    assert counts.scores().conll > 0.97
