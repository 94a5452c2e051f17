"""The readers of brat, WebAnno TSV and Label Studio."""

import json
import random
import re
from dataclasses import replace

import pytest

from crac.corpus.formats.standoff import is_coreference
from crac.corpus.formats.table import fit, format_documents, read_documents
from crac.errors import InputError
from crac.source import Source
from tests.corpus import annotations as made
from tests.corpus.annotations import ENTITIES, TEXT, TSV, entities, region, relation, task

FORMATS = ["jsonl", "brat", "webanno", "label-studio"]
SHORT = "Anna met Tom. She paid him."
SPANS = "T1\tP 0 4\tAnna\nT2\tP 9 12\tTom\nT3\tP 14 17\tShe\nT4\tP 23 26\thim\n"


def read_files(files, **options):
    first, *texts = (Source.from_bytes(name, content.encode()) for name, content in files.items())
    return read_documents(replace(first, companion=next(iter(texts), None)), **options)


def brat(annotation, text=SHORT):
    return entities(*read_files({"a.ann": annotation, "a.txt": text}, language="en"))


def tsv(header, *rows, text=SHORT):
    """`rows` are the cells of each token, with spaces for tabs."""
    tokens = zip(re.finditer(r"\w+|\S", text), rows, strict=True)
    lines = [
        f"1-{n}\t{m.start()}-{m.end()}\t{m[0]}\t" + row.replace(" ", "\t")
        for n, (m, row) in enumerate(tokens, 1)
    ]
    content = "\n".join(["#FORMAT=WebAnno TSV 3.2", *header, "", "", f"#Text={text}", *lines])
    return entities(*read_files({"a.tsv": content}))


def label_studio(*tasks, **options):
    documents = read_files({"a.json": json.dumps(tasks)}, format="label-studio", **options)
    return list(map(entities, documents))


def refused(place, cause):
    return pytest.raises(InputError, match=f"^{re.escape(place)}: .*{re.escape(cause)}")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("saved", [str, lambda s: "\ufeff" + s.replace("\n", "\r\n")])
def test_all_formats_give_the_same_entities_however_saved(format, saved, caplog):
    (document,) = read_files({name: saved(own) for name, own in made.files(format).items()})
    assert entities(document) == ENTITIES and len(document.sentences) == 3
    assert document.lacks_heads and not caplog.text


@pytest.mark.parametrize("format", FORMATS)
def test_any_damage_gives_documents_or_our_own_error(format):
    rng, outcomes = random.Random(0), set()
    junk = ["", "0", "7", "99999999999", "-1", "_", "*", "|", "[1]", "->1-1", "\\", "\t", "\n", ";"]
    junk += ["1-5.1", "T1", "null", "[]", "{}", '""', "1.5", "true", "😀", '"\\ud83d"', "#T_RL=a|"]
    for _ in range(600):
        files = made.files(format)
        name = rng.choice(list(files))
        pieces = re.findall(r'(?s)"[^"]*"|\[[^][]*\]|\w+|.', files[name])
        for at in rng.sample(range(len(pieces)), rng.randint(1, 2)):
            pieces[at] = rng.choice(rng.choice([junk, pieces]))
        files[name] = "".join(pieces)
        try:
            documents = read_files(files, format=format, language="en", entities=rng.random() < 0.9)
        except InputError as error:
            outcomes.add("refused")
            assert error.source.startswith("a.") and "\n" not in str(error)
            continue
        outcomes.add("read")
        fitted, _ = fit(documents, "jsonl")
        again = read_files({"b.jsonl": format_documents(fitted, "jsonl")})
        assert [d.mentions for d in again] == [d.mentions for d in fitted]
    assert outcomes == {"read", "refused"}


def test_relations_are_judged_by_their_names():
    same = "Coreference coref COREF corefersWith Co-reference Koreferenz coréférence correferencia"
    same += " anaphoric Anapher ana cata Ident Equiv Alias appos same_as sameAs refers_to link"
    same += " Antecedent Кореференция 共指 has_antecedent"
    other = "bridging bridge:aggr Bridging_Anaphora split_antecedent part-of not_coref NonCoref"
    other += " near-identity works_for Located identifies same_time analysis Subset Origin"
    assert [name for name in same.split() if not is_coreference(name)] == []
    assert [name for name in other.split() if is_coreference(name)] == []


class TestBrat:
    def test_equivalences_events_and_other_relations(self, caplog):
        more = "*\tEquiv T1 T3\nR1\tPays Arg1:T3 Arg2:T4\nR2\tCoref Anaphor:T4 Antecedent:T2\n"
        more += (
            "T5\tMeet 5 8\tmet\nE1\tMeet:T5 Agent:T1\nA1\tNegated E1\n#1\tAnnotatorNotes T1\tHm\n"
        )
        assert brat(more + SPANS) == [["Anna", "She"], ["Tom", "him"]]
        assert "a.ann: passed over, as no coreference: Pays (1), Meet (1)" in caplog.text

    def test_fragments_make_a_gap_only_if_words_lie_between(self):
        annotation = "T1\tP 0 3;12 17\tOld women\nT2\tP 0 3;4 7\tOld men\n*\tAlias T1 T2"
        assert brat(annotation, "Old\nmen and women") == [["Old\nmen", "Old ... women"]]

    def test_a_span_marked_twice_is_one_mention(self):
        twice = SPANS + "T5\tName 0 4\tAnna\nT6\tName 9 12\tTom\n*\tCoref T1 T3"
        assert brat(twice) == [["Anna", "She"], ["Tom"], ["him"]]

    def test_an_attribute_may_name_the_entity(self, caplog):
        attributes = "A1\tClusterID T1 5\nA2\tClusterID T3 5\n"
        attributes += "A3\tEntityNumber T2 Sg\nA4\tEntityNumber T4 Sg"
        assert brat(SPANS + attributes) == [["Anna", "She"], ["Tom"], ["him"]]
        assert "a.ann: each value of ClusterID is read as one entity" in caplog.text

    def test_a_span_may_cover_the_byte_order_mark(self):
        assert brat("T1\tP 0 5\t\ufeffAnna\nT2\tP 10 13\tTom", "\ufeff" + SHORT) == [
            ["Anna"],
            ["Tom"],
        ]

    @pytest.mark.parametrize("count", [made.code_points, made.utf16])
    @pytest.mark.parametrize("annotated", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
    @pytest.mark.parametrize("ending", ["\n", "\r\n"])
    def test_the_quotes_show_how_characters_were_counted(self, count, annotated, ending):
        text = "\ufeff" + TEXT.replace("\n", ending)
        assert brat(made.brat(annotated, count), text) == ENTITIES

    @pytest.mark.parametrize(
        ("row", "cause"),
        [
            ("T5\tP 1 5\tAnna", "T5 quotes 'Anna', but its offsets give 'nna '"),
            ("T5\tP 90 94\tAnna", "its offsets give ''"),
            ("T5\tP 0 3\tAnn", "T5 ends inside the word 'Anna'"),
            ("T4\tP 0 4\tAnna", "also the id of line 4"),
            ("T5\tP 0\tAnna", "expected a line of brat"),
            ("R1\tCoref Arg1:T1 Arg2:T9", "there is no span 'T9'"),
            ("R1\tCoref Arg1:T1", "must have two arguments"),
        ],
    )
    def test_a_bad_line_is_named(self, row, cause):
        with refused("a.ann:5", cause):
            brat(SPANS + row)


class TestWebAnno:
    RELATIONS = (
        "#T_SP=webanno.custom.Markable|kind",
        "#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Markable",
    )

    def test_stacked_spans_are_told_apart_by_their_numbers(self, caplog):
        rows = [
            "p[1]|p[2] _ _",
            "p[1] _ _",
            "_ _ _",
            "p pred|bridge 1-1[2_0]|1-1[1_0]",
            "p * 1-1[1_0]",
        ]
        found = tsv(self.RELATIONS, *rows, text="Her son saw her him")
        assert found == [["Her son", "him"], ["Her", "her"]]
        assert "passed over, as no coreference: bridge (1)" in caplog.text

    def test_layers_without_features_and_other_layers(self, caplog):
        pos = "de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS"
        header = [
            f"#T_SP={pos}|PosValue",
            "#T_SP=webanno.custom.Thing|",
            f"#T_RL=de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency|DependencyType|BT_{pos}",
            "#T_RL=webanno.custom.Link|BT_webanno.custom.Thing",
        ]
        rows = ["N * _ _ _", "V _ appos 1-1 _", "N * _ _ 1-1"]
        assert tsv(header, *rows, text="Anna saw herself") == [["Anna", "herself"]]
        assert "the layer POS (3), the layer Dependency (1)" in caplog.text

    def test_a_chain_breaks_at_bridging_and_may_share_a_span(self):
        header = ["#T_CH=webanno.custom.Chain|referenceType|referenceRelation"]
        rows = ["*[1] *->1-1", "*[2] *->2-1", "*[1]|*[2] bridging->1-2|*->2-2", "*[1] *->1-3"]
        assert tsv(header, *rows, text="a b c d") == [["a", "c"], ["b", "c"], ["d"]]

    @pytest.mark.parametrize(
        ("features", "rows"),
        [
            ("value", ["Entity\\_1", "Entity\\_2", "Entity\\_1"]),
            ("cluster", ["x\\|y", "x", "x\\|y"]),
        ],
    )
    def test_a_value_may_name_the_entity(self, features, rows):
        assert tsv([f"#T_SP=custom.Span|{features}"], *rows, text="a b c") == [["a", "c"], ["b"]]

    def test_escapes_line_breaks_and_a_sub_token_of_letters(self, caplog):
        lines = ["#FORMAT=WebAnno TSV 3.3", *self.RELATIONS, "", "#Text=a\\_b\\t[", "#Text=😀dalo"]
        lines += ["1-1\t0-3\ta\\_b\t*\t_\t_", "1-2\t4-5\t[\t_\t_\t_", "1-3\t6-12\t😀dalo\t_\t_\t_"]
        lines += ["1-3.1\t10-12\tlo\t*\t*\t1-1"]
        (document,) = read_files({"a.tsv": "\n".join(lines)})
        assert (document.text, entities(document)) == ("a_b\t[\n😀dalo", [["a_b", "lo"]])
        assert "a.tsv:10: the span at 1-3.1 starts inside the word '😀dalo'" in caplog.text

    def test_a_clause_of_chinese_is_no_word(self):
        rows = (
            "#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Mention|\n\n1-1\t0-10\t老师说他明天会来学校\t*\n"
        )
        (document,) = read_files({"a.tsv": rows + "1-1.1\t0-2\t老师\t*"}, language="zh")
        assert entities(document) == [["老师"]] and "他" in [word.form for word in document.words]

    @pytest.mark.parametrize(
        ("old", "new", "line", "cause"),
        [
            ("TSV 3.3", "TSV 2", 1, "export as WebAnno TSV v3"),
            ("met\t_\t_", "met\t_", 8, "declares 2 column(s) of annotation, and this row has 1"),
            ("8-11", "8-12", 8, "do not fit the token 'met'"),
            ("8-11", "1-4", 8, "cannot start at 1"),
            ("1-3\t", "1-3 ", 8, "expected a token's row"),
            ("16-22", "17-23", 11, "is no part of the token above it"),
            ("*->4-1", "*", 22, "expected a link of a chain"),
        ],
    )
    def test_a_bad_line_is_named(self, old, new, line, cause):
        with refused(f"a.tsv:{line}", cause):
            read_files({"a.tsv": TSV.replace(old, new)})

    def test_a_relation_needs_both_its_spans(self):
        with refused("a.tsv:8", "does not join two spans"):
            tsv(self.RELATIONS, "_ _ _", "p coref 1-1", text="a b")


class TestLabelStudio:
    def test_only_finished_annotations_count(self, caplog):
        cancelled = task(id=2, annotations=[{"result": made.results(), "was_cancelled": True}])
        predicted = task(id=3, annotations=[], predictions=[{"result": made.results()}])
        assert label_studio(task(), cancelled, predicted) == [ENTITIES]
        assert "task 2 has no annotation, and is left out (and 1 more)" in caplog.text
        assert label_studio(task(), cancelled, predicted, entities=False) == [[], [], []]
        with refused("a.json", "no task has an annotation"):
            label_studio(cancelled, predicted)

    def test_the_ground_truth_goes_before_the_latest(self, caplog):
        late = {"id": 8, "updated_at": "2025-02", "result": [region("r", TEXT, "Tom")]}
        early = {"id": 9, "updated_at": "2025-01", "result": made.results()}
        assert label_studio(task(annotations=[late, early | {"ground_truth": True}])) == [ENTITIES]
        assert not caplog.text
        assert label_studio(task(annotations=[late, early])) == [[["Tom"]]]
        assert (
            "task 1 has 2 annotations and not one ground truth; the latest is read" in caplog.text
        )

    @pytest.mark.parametrize("wanted", [True, False])
    def test_the_quotes_show_which_data_is_the_text(self, wanted):
        data = {"text": "A title", "notes": "x " * 99, "body": TEXT, "language": "English"}
        tasks = [task(data=data), task(data=data, annotations=[])]
        documents = read_files({"a.json": json.dumps(tasks)}, entities=wanted)
        assert {(document.text, document.language) for document in documents} == {(TEXT, "en")}

    @pytest.mark.parametrize("count", [made.code_points, made.utf16])
    def test_without_quotes_whole_words_show_the_counting(self, count):
        results = made.results(count=count)
        for result in results:
            result.get("value", {}).pop("text", None)
        assert label_studio(task(results)) == [ENTITIES]

    def test_a_quote_may_spell_out_a_line_break(self):
        result = region("r", "Old\nAnna came", "Old\nAnna ")
        result["value"]["text"] = "Old\\nAnna"
        assert label_studio(task([result], "Old\nAnna came")) == [[["Old\nAnna"]]]

    def test_other_relations_are_named(self, caplog):
        assert label_studio(task([*made.results(), relation("r0", "r5", "knows")])) == [ENTITIES]
        assert "passed over, as no coreference: knows (1)" in caplog.text

    @pytest.mark.parametrize("labels", [("Entity 1", "Entity 2"), ("Person A", "Person B")])
    def test_numbered_labels_are_entities(self, labels, caplog):
        text = SHORT + " They left."
        words = zip(
            ["Anna", "Tom", "She", "him", "They"], [*labels, *labels, labels[0]], strict=True
        )
        results = [region(word, text, word, label) for word, label in words]
        results[-1]["value"]["labels"] = labels
        assert label_studio(task(results, text)) == [[["Anna", "She"], ["Tom", "him"], ["They"]]]
        assert f"read as one entity: {labels[0]}, {labels[1]}" in caplog.text

    def test_other_labels_without_relations_are_pointed_out(self, caplog):
        results = [region(word, SHORT, word, "Anna") for word in ("Anna", "She")]
        assert label_studio(task(results, SHORT)) == [[["Anna"], ["She"]]]
        assert "all are singletons. Its labels (Anna) are taken for types" in caplog.text

    def test_a_field_of_each_region_may_name_the_entity(self):
        results = [region(word, SHORT, word) for word in ("Anna", "Tom", "She")]
        for own, entity in zip(results[:3], "aba", strict=True):
            value = own["value"] | {"text": [entity]}
            results.append(own | {"type": "textarea", "from_name": "entity_id", "value": value})
        assert label_studio(task(results, SHORT)) == [[["Anna", "She"], ["Tom"]]]

    @pytest.mark.parametrize(
        ("record", "cause"),
        [
            (
                {"text": TEXT, "label": [], "annotation_id": 1},
                "JSON-MIN, which lacks the relations",
            ),
            (
                task([region("r", TEXT, "Ann")]),
                "task 1: the span [0, 3] ends inside the word 'Anna'",
            ),
            (task(data={"text": "X" + TEXT}), "quotes 'Anna', but its offsets give 'XAnn'"),
            (task(data={"text": "/data/upload/1/a.txt"}), "only the address of its text"),
            (task([relation("a", "b")]), "a relation joins 'a', which is no span"),
            (task([{"type": "hypertextlabels", "value": {"start": "/p[1]"}}]), "a <Text> tag"),
        ],
        ids=lambda value: str(value)[-25:],
    )
    def test_a_bad_task_is_named(self, record, cause):
        with refused("a.json:2", cause):
            read_files({"a.json": f"[{json.dumps(task(id=5))},\n{json.dumps(record)}]"})
