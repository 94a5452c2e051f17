import pickle
import tomllib
from importlib.metadata import EntryPoint

import pytest
import spacy
from spacy.tokens import DocBin

from crac.corpus.document import Entity, Mention
from crac.inference import spacy_component
from crac.inference.predictor import Predictor

TEXT = "  Old Anna came.\n\nThen  she sat."


@pytest.fixture(scope="module")
def nlp(tiny_model):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("crac", config={"model": str(tiny_model)})
    return pipeline


@pytest.fixture
def calls(monkeypatch):
    """Link `Old Anna` and `she` in every document that has words, and record each call."""
    entity = Entity((Mention((0, 1), 1, 0.5), Mention((5,), 5, 0.25)))
    seen = []

    def predict(_, documents, route, **options):
        seen.append(list(documents))
        return (d.with_entities((entity,) if d.words else ()) for d in seen[-1])

    monkeypatch.setattr(Predictor, "predict", predict)
    return seen


def clusters(doc):
    return {name: ([s.text for s in group], group.attrs) for name, group in doc.spans.items()}


def test_spans_and_heads_skip_whitespace_and_survive_saving(nlp, calls):
    doc = nlp.make_doc(TEXT)
    doc.spans["coref_clusters_9"] = [doc[0:1]]
    doc = nlp(doc)
    attrs = {"heads": [2, 8], "confidences": [0.5, 0.25], "main": 0}
    assert clusters(doc) == {"coref_clusters_1": (["Old Anna", "she"], attrs)}
    assert [(s.start, s.end) for s in calls[0][0].sentences] == [(0, 4), (4, 8)]
    (loaded,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert clusters(loaded) == clusters(doc)


def test_the_pipelines_own_sentences_are_used(nlp, calls):
    doc = nlp.make_doc(TEXT)
    doc[3].is_sent_start = True
    nlp(doc)
    assert [(s.start, s.end) for s in calls[0][0].sentences] == [(0, 2), (2, 8)]


def test_pipe_batches(nlp, calls):
    docs = list(nlp.pipe([TEXT, "", TEXT], batch_size=2))
    assert [len(doc.spans) for doc in docs] == [1, 0, 1]
    assert list(map(len, calls)) == [2, 1]


def test_a_saved_pipeline_predicts_the_same(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert clusters(spacy.load(tmp_path)(TEXT)) == clusters(nlp(TEXT))
    assert pickle.loads(pickle.dumps(nlp.get_pipe("crac"))) == nlp.get_pipe("crac")


def test_the_entry_point(request):
    project = tomllib.loads((request.config.rootpath / "pyproject.toml").read_text())["project"]
    value = project["entry-points"]["spacy_factories"]["crac"]
    assert EntryPoint("crac", value, "spacy_factories").load() is spacy_component.make_component
