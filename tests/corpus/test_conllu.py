import re

import pytest

from crac.corpus.document import ROOT, Document, Entity, Mention, Sentence, Word
from crac.corpus.formats.conllu import format_conllu, read_conllu, write_conllu
from crac.corpus.validation import validate
from crac.errors import InputError
from crac.source import Source


def tabbed(text):
    lines = text.lstrip("\n").split("\n")
    return "\n".join(line if line[:1] == "#" else "\t".join(line.split()) for line in lines)


CLEAN = tabbed("""
# newdoc id = a
# global.Entity = eid-etype-head-other
# sent_id = a-1
# speaker = Kim
# text = Anna ging zum Arzt.
1   Anna Anna   PROPN _ Case=Nom 2 nsubj 2:nsubj Entity=(e1--1)
2   ging gehen  VERB  _ _        0 root  0:root  _
3-4 zum  _      _     _ _        _ _     _       _
3   zu   zu     ADP   _ _        5 case  5:case  _
4   dem  der    DET   _ _        5 det   5:det   Entity=(e2--2
5   Arzt Arzt   NOUN  _ _        2 obl   2:obl   Entity=e2)|SpaceAfter=No|Aside=1
6   .    _      X     _ _        2 punct 2:punct _

# sent_id = a-2
# text = Einen sah alten
0.1 _     _     PRON _ _ _ _    2:nsubj Entity=(e1--1)
1   Einen ein   DET  _ _ 3 det  3:det   Entity=(e2[1/2]--2)
2   sah   sehen VERB _ _ 0 root 0:root  _
3   alten alt   ADJ  _ _ 2 obj  2:obj   Entity=(e2[2/2]--2)

# newdoc id = b
# global.Entity = eid-etype-head-other
# sent_id = b-1
# text = Er lacht
1 Er    _ X _ _ 0 root 0:root Entity=(e3--1)
2 lacht _ X _ _ 1 dep  1:dep  _

""")


def source(text):
    return Source.from_bytes("f.conllu", text.encode())


def read(text, **options):
    return read_conllu(source(text), **options)


def rewrite(text, **options):
    return write_conllu(source(text), read(text, **options))


def test_words_sentences_and_entities():
    first, second = read(CLEAN)
    assert first.words[0] == Word(
        "Anna", "1", "Anna", "PROPN", "Case=Nom", 1, "nsubj", ((1, "nsubj"),)
    )
    assert (first.words[1].parent, first.words[4].space_after) == (ROOT, False)
    assert (first.words[5].upos, first.words[5].lemma) == ("X", None)
    assert first.words[6] == Word("_", "0.1", upos="PRON", deps=((8, "nsubj"),), is_empty=True)
    assert first.sentences == (Sentence(0, 6, "a-1", "Kim", 1), Sentence(6, 10, "a-2", None, 14))
    assert first.entities == (
        Entity((Mention((0,), 0), Mention((6,), 6)), "e1"),
        Entity((Mention((3, 4), 4), Mention((7, 9), 9)), "e2"),
    )
    assert second.words == (Word("Er", "1"), Word("lacht", "2"))


def test_a_placeholder_sentence_among_parsed_ones_has_no_syntax():
    rows = "1 a _ X _ _ 0 root _ _\n2 b _ X _ _ 1 dep _ _\n3 c _ X _ _ 1 dep _ _\n\n"
    real = "1 d _ X _ _ 0 root _ _\n\n1 e _ NOUN _ _ 2 nsubj _ _\n2 f _ VERB _ _ 0 root _ _\n"
    [document] = read(tabbed(rows + real))
    assert [word.upos for word in document.words] == [None, None, None, "X", "NOUN", "VERB"]
    assert [word.parent for word in document.words] == [None, None, None, ROOT, 5, ROOT]


def test_a_cyclic_tree_is_ignored_with_a_warning(caplog):
    first, _ = read(CLEAN.replace("0\troot", "1\troot", 1))
    assert [first.words[0].parent, first.words[7].parent] == [None, 9]
    assert "f.conllu:1: ignoring a tree" in caplog.text


def test_entity_ids_are_per_document():
    first, second = read(CLEAN.replace("e3", "e1"))
    assert [len(d.entities[0].mentions) for d in (first, second)] == [2, 1]
    assert rewrite(CLEAN.replace("e3", "e1")) == CLEAN


def test_the_declaration_says_where_the_head_is():
    text = CLEAN.replace("eid-etype-head-other", "eid-head").replace("--", "-")
    assert read(text) == read(CLEAN)
    assert rewrite(text) == CLEAN


def test_gold_is_neither_parsed_nor_passed_on():
    broken = CLEAN.replace("Entity=e2)|", "Bridge=e1<e9|SplitAnte=x|NamedEntity=Yes|")
    assert [d.entities for d in read(broken, entities=False)] == [(), ()]
    written = rewrite(broken, entities=False)
    assert not re.search(r"\b(Entity|Bridge|SplitAnte)=", written)
    assert "\tNamedEntity=Yes|SpaceAfter=No|Aside=1\n" in written


def test_node_1_10_and_missing_heads_survive():
    zeros = "".join(f"1.{n} _ _ _ _ _ _ _ _ _\n" for n in range(1, 11))
    text = tabbed(f"1 a _ _ _ _ _ _ _ Z=1|A=2\n{zeros}\n")
    [document] = read(text)
    written = write_conllu(source(text), [document.with_entities((Entity((Mention((10,), 10),)),))])
    assert written == f"# global.Entity = eid-etype-head-other\n{text[:-3]}Entity=(e1--1)\n\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN.replace("# newdoc id = b", "\ufeff# newdoc id = b"),
        CLEAN.replace("\n\n", "\n"),
        "\n" + CLEAN.replace("\n\n", "\n\n\n"),
        CLEAN.replace("\n\n", " \n \t\n"),
        CLEAN.rstrip(),
    ],
    ids=["clean", "crlf", "cr", "bom", "no-blanks", "doubled", "spaces", "no-end"],
)
def test_untidy_files_give_the_clean_result(text):
    assert rewrite(text) == CLEAN


@pytest.mark.parametrize("comment", ["", "# sent_id = dir/File.1\n", "#sent_id=a b\n"])
def test_sentence_ids_do_not_matter(comment):
    text = re.sub(r"# sent_id.*\n", comment, CLEAN)
    assert [(d.words, d.entities) for d in read(text)] == [
        (d.words, d.entities) for d in read(CLEAN)
    ]
    assert rewrite(text) == text


def test_sentences_with_nothing_between_them():
    [document] = read(tabbed("1 a _ _ _ _ _ _ _ _\n" * 2))
    assert [(s.start, s.end) for s in document.sentences] == [(0, 1), (1, 2)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t", " ", ":6: columns are separated by spaces"),
        ("\tgehen", "", ":7: expected 10 tab-separated columns of CoNLL-U, found 9"),
        ("Entity=e2)|", "", ":10: the mention of e2 that opens here is not closed"),
        ("Entity=(e2--2\n", "_\n", ":11: a mention of e2 is closed but not opened"),
        ("Entity=(e2[2/2]--2)", "_", ":17: the mention of e2 that opens here has no part 2"),
        ("Entity=(e2[1/2]--2)", "_", ":19: e2[2/2] does not follow a part 1"),
        ("(e2--2", "(e2--3", ":10: the head of e2 is '3', not a number from 1 to 2"),
        ("(e3--1)", "e3", ":25: cannot read the brackets"),
        ("2\tging", "7\tging", ":7: ID '7' is out of sequence"),
        ("5\tcase", "9\tcase", ":9: HEAD '9' is no word"),
        ("# global.Entity", "# note", ":6: Entity= comes before any line"),
        (CLEAN[CLEAN.index("1\tEr") :], "", ":21: a sentence without words"),
        (CLEAN[CLEAN.index("4\tdem") :], "", ":9: the sentence ends before its word 4"),
        (CLEAN, "\n", ": holds no sentences"),
    ],
    ids=range(14),
)
def test_faults_are_located(old, new, message):
    with pytest.raises(InputError, match=re.escape("f.conllu" + message)):
        read(CLEAN.replace(old, new))


def test_bytes_that_are_not_utf8_are_located():
    data = b"\xef\xbb\xbf" + CLEAN.replace("2\tsah", "2\tsäh").encode("latin-1")
    with pytest.raises(InputError, match="f:18: byte 0xe4 is not UTF-8"):
        read_conllu(Source.from_bytes("f", data))


def test_other_documents_are_not_written_into_a_file():
    with pytest.raises(InputError, match="does not have the words of document b"):
        write_conllu(source(CLEAN), read(CLEAN)[::-1])


def test_formatting_keeps_trees_zeros_and_entities():
    documents = read(CLEAN)
    text = format_conllu(documents)
    assert validate(source(text)) == []
    assert [(d.words, d.entities) for d in read(text)] == [(d.words, d.entities) for d in documents]


def test_formatting_makes_odd_forms_and_ids_legal():
    forms = [" a\t\nb ", "", "e\u0301", "x", "\u0301", "#", "_", "\u2028"]
    words = tuple(Word(form, space_after=False) for form in forms)
    document = Document("my dir/a/B.txt", words, (Sentence(0, 6, "s 1"), Sentence(6, 8)))
    text = format_conllu([document, Document("empty", (), ()), document])
    assert validate(source(text)) == []
    assert [word.form for word in read(text)[1].words][:3] == ["a b", "_", "é"]
