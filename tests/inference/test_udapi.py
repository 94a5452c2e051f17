import pytest
from udapi.core.document import Document
from udapi.core.run import _import_blocks

from crac.corpus.document import Entity, Mention
from crac.corpus.formats.conllu import format_conllu, read_conllu
from crac.corpus.validation import validate
from crac.corpus.zeros import without_empty_nodes
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.inference.udapiblock import UdapiBlock
from crac.scoring.zeros import score_zeros
from crac.source import Source
from tests import tiny

PART = """\
# newdoc id = {0}
# global.Entity = eid-etype-head-other
# sent_id = {0}-1
# text = La niña cantó
1 La _ DET _ _ 2 det 2:det Entity=({0}1--2
2 niña _ NOUN _ _ 3 nsubj 3:nsubj Entity={0}1)
3 cantó _ VERB _ _ 0 root 0:root _

# sent_id = {0}-2
# text = Rió
0.1 _ _ PRON _ _ _ _ 1:nsubj Entity=({0}1--1)
1 Rió _ VERB _ _ 0 root 0:root _

"""


def run(model, **options):
    lines = (PART.format("a") + PART.format("b")).splitlines(keepends=True)
    document = Document()
    document.from_conllu_string("".join(x if x[0] == "#" else x.replace(" ", "\t") for x in lines))
    ((_, block, _),) = _import_blocks([".crac.inference.UdapiBlock"], [{"model": model, **options}])
    block.run(document)
    return read_conllu(Source.from_bytes("out", document.to_conllu_string().encode()))


@pytest.mark.parametrize(
    "entities", [(), (Entity((Mention((1, 2), 2), Mention((3,), 3))),)], ids=["none", "one"]
)
def test_predictions_replace_gold_on_the_right_nodes(tiny_model, monkeypatch, entities):
    def predict(_, documents, route, **options):
        assert [(d.entities, d.words[1].upos) for d in documents] == [((), "NOUN")] * 2
        return (document.with_entities(entities) for document in documents)

    monkeypatch.setattr(Predictor, "predict", predict)
    found = [[e.mentions for e in d.entities] for d in run(str(tiny_model))]
    assert found == [[e.mentions for e in entities]] * 2


def test_given_mentions_keep_their_words(tiny_model):
    documents = run(str(tiny_model), given_mentions=1, language="es")
    found = [sorted(m.words for e in d.entities for m in e.mentions) for d in documents]
    assert found == [[(0, 1), (3,)]] * 2


@pytest.mark.parametrize("zeros", [0, 1])
def test_zeros_are_added_when_asked_and_else_missed_aloud(tiny_zero_model, caplog, zeros):
    key, document = tiny.story(300, 12, zeros=True), Document()
    document.from_conllu_string(format_conllu([without_empty_nodes(key)]))
    UdapiBlock(model=str(tiny_zero_model), treebank="es_ancora", zeros=zeros).run(document)
    output = Source.from_bytes("out", document.to_conllu_string().encode())
    found = score_zeros([key], read_conllu(output)).zero_parent.f1
    assert (found, "zeros=1 predicts" in caplog.text) == (100 * zeros, not zeros)
    assert validate(output) == []


@pytest.mark.parametrize(
    "options", [{"language": "Spanish"}, {"language": "auto"}, {"treebank": "es_ancora"}]
)
def test_the_language_and_threshold_reach_the_model(tiny_model, monkeypatch, options):
    seen = []

    def predict(_, documents, route, threshold, **__):
        seen.extend((document.language, threshold) for document in documents)
        return iter(documents)

    monkeypatch.setattr(Predictor, "predict", predict)
    run(str(tiny_model), threshold="0.8", **options)
    assert seen == [("es", 0.8)] * 2


@pytest.mark.parametrize(
    "options", [{"language": "Spansh"}, {"treebank": "es_ankora"}, {"threshold": "high"}]
)
def test_wrong_parameters(tiny_model, options):
    with pytest.raises(CracError, match=r"did you mean|from 0 to 1"):
        UdapiBlock(model=str(tiny_model), **options)
