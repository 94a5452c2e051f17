import pickle
import tomllib
from importlib.metadata import EntryPoint

import pytest
import spacy
from spacy.tokens import DocBin

from crac.corpus.document import Entity, Mention
from crac.errors import CracError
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


STORY = "Anna sees the lamp.\n\nshe  likes the book."


def extensions(doc):
    entities = [token._.coref_entity and token._.coref_entity.name for token in doc]
    return doc._.coref_clusters, entities, doc._.resolved_text


def test_the_extensions_survive_saving_and_other_processes(nlp):
    doc = nlp(STORY, component_cfg={"crac": {"resolve_text": True}})
    expected = clusters, entities, text = extensions(doc)
    assert clusters[0] == [(0, 4), (21, 24)]
    assert entities[:3] == ["coref_clusters_1", None, "coref_clusters_2"]
    assert text == STORY.replace("she", "Anna")
    assert extensions(spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())) == expected
    for keeps_all in (True, False):
        saved = DocBin(docs=[doc], store_user_data=keeps_all).to_bytes()
        (loaded,) = DocBin().from_bytes(saved).get_docs(nlp.vocab)
        assert extensions(loaded) == (clusters, entities, text if keeps_all else None)
    docs = nlp.pipe([STORY] * 3, n_process=2, batch_size=1)
    assert list(map(extensions, docs)) == [expected] * 3
    (bare,) = nlp.pipe([STORY], component_cfg={"crac": {"resolve_text": False}})
    assert extensions(bare) == (clusters, entities, None)


@pytest.mark.parametrize("is_set_first", [True, False])
def test_the_error_handler_gets_only_the_faulty_doc(tiny_model, is_set_first):
    faults, pipeline = [], spacy.blank("en")

    def note(name, _, docs, error):
        faults.append((name, len(docs[0]), type(error)))

    if is_set_first:
        pipeline.set_error_handler(note)
    pipeline.add_pipe("crac", "coref", config={"model": str(tiny_model)})
    if not is_set_first:
        pipeline.set_error_handler(note)
    bad = spacy.tokens.Doc(pipeline.vocab, ["a" * 100_001])
    assert [doc.text for doc in pipeline.pipe([STORY, bad, "Hi"])] == [STORY, "Hi"]
    pipeline(bad)
    assert [(name, n, issubclass(kind, CracError)) for name, n, kind in faults] == [
        ("coref", 1, True)
    ] * 2


def test_without_a_handler_the_docs_before_a_fault_arrive(nlp):
    docs = nlp.pipe([STORY, spacy.tokens.Doc(nlp.vocab, ["a" * 100_001])])
    assert next(docs).text == STORY
    with pytest.raises(CracError, match="100,001 characters"):
        next(docs)


@pytest.mark.parametrize("has_sentences", [True, False])
def test_turns_addresses_and_the_language_reach_the_model(tiny_model, monkeypatch, has_sentences):
    seen = []
    monkeypatch.setattr(
        Predictor, "predict", lambda _, docs, route, **__: seen.append((*docs, route)) or iter(docs)
    )
    pipeline = spacy.blank("xx")
    if has_sentences:
        pipeline.add_pipe("sentencizer")
    pipeline.add_pipe("crac", config={"model": str(tiny_model), "language": "auto"})
    pipeline("Ana: Ich habe ein Boot gekauft\nBob: Ich kenne https://example.org/es schon")
    ((document, route),) = seen
    assert (document.language, route.treebank) == ("de", "de_potsdamcc")
    assert [sentence.speaker for sentence in document.sentences] == ["Ana", "Bob"]
    assert [w.form for w in document.words if w.is_verbatim] == ["https://example.org/es"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"treebank": "en_gumm"}, "did you mean en_gum"),
        ({"language": "englsh"}, "did you mean English"),
        ({"threshold": 2}, "from 0 to 1"),
        ({"style": "bold"}, "style must be"),
        ({"precision": "fp8"}, "unknown precision"),
    ],
)
def test_wrong_settings(tiny_model, config, message):
    pipeline = spacy.blank("en")
    with pytest.raises(CracError, match=message):
        pipeline.add_pipe("crac", config={"model": str(tiny_model), **config})
        pipeline("Hi")


def test_a_pipeline_saved_with_only_the_first_settings_loads(nlp):
    config = nlp.config.copy()
    first = ("factory", "model", "treebank", "singletons", "device", "prefix")
    config["components"]["crac"] = {key: config["components"]["crac"][key] for key in first}
    assert extensions(spacy.util.load_model_from_config(config)(STORY)) == extensions(nlp(STORY))


def test_the_model_sees_no_invisible_characters_and_no_block_of_code(nlp, calls):
    doc = nlp("Old An\xadna came.\u200f \u200e\n```\nit = 1\n```\nThen \u200eshe sat.")
    ((document,),) = calls
    forms = [word.form.replace("\xad", "") for word in document.words]
    assert " ".join(forms) == "Old Anna came . Then she sat ."
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Old An\xadna", "\u200eshe"]
