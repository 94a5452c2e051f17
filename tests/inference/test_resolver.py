from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

import crac
from crac.inference.member import EnsembleMember
from crac.inference.predictor import Predictor

ODD = [
    "",
    "Hello",
    "Anna came. She left",
    "Dr. Li of the U.S. met Mr. Roe, e.g. at 5 p.m. today.",
    "👨‍👩‍👧 They came 👍🏽. They left 🇩🇪.",
    "Rene\u0301e saw a cafe\u0301. She sat.",
    "Anna\xa0Li\u200b came. \u200d \ufeffShe left \u0301 \ud83d.",
    "Anna came.\r\n\r\nShe\r\nleft.\r\n",
    "<s> Anna </s> saw <mask> and [CLS] [SEP] <pad> <unk>.",
    "She said " + "a" * 5000 + " twice.",
    "she saw him and " * 375,
]


@pytest.fixture(scope="module")
def resolver(tiny_model):
    return crac.load(tiny_model)


def mentions(document):
    found = (mention for entity in document.entities for mention in entity.mentions)
    return sorted(found, key=lambda mention: (mention.start, mention.end))


def test_the_public_names():
    assert [getattr(crac, name).__name__ for name in crac.__all__] == crac.__all__


def test_odd_input_keeps_its_order_and_offsets(resolver):
    documents = list(resolver.predict_many(ODD, language="en"))
    assert [document.text for document in documents] == ODD
    every_word = [document.word_offsets for document in documents]
    clustered = list(resolver.predict_many(ODD, language="en", mentions=every_word))
    assert [len(mentions(d)) for d in clustered] == [len(d.words) for d in documents]
    for document in documents + clustered:
        for mention in mentions(document):
            assert document.text[mention.start_char : mention.end_char] == mention.text
            assert mention.text.startswith(document.words[mention.start])
            assert mention.start <= mention.head < mention.end
            assert 0 <= mention.confidence <= 1
        document.to_conllu().encode()


def test_tokens_are_kept_as_given(resolver):
    tokens = [["New York", "</s>", "", " "], [], ["It", "grew"]]
    document = resolver.predict(tokens, mentions=[(0, 1), (4, 5)])
    assert document.sentences == (("New York", "</s>", "", " "), ("It", "grew"))
    assert [m.text for m in mentions(document)] == ["New York", "It"]
    assert resolver.predict([]).entities == ()


def test_given_characters_are_widened_to_words(resolver):
    document = resolver.predict("Old Anna came. She sat.", mentions=[(15, 18), (0, 6), (0, 9)])
    assert [m.text for m in mentions(document)] == ["Old Anna", "She"]


def test_singletons(resolver):
    assert len(resolver.predict("Anna came.", mentions=[(0, 4)]).entities) == 1
    assert resolver.predict("Anna came.", mentions=[(0, 4)], singletons=False).entities == ()


def test_an_endless_stream_is_read_lazily(resolver):
    texts = ([[f"w{n}"] * 50] for n in count())
    assert [d.words[0] for d in islice(resolver.predict_many(texts), 2)] == ["w0", "w1"]


def test_results_before_a_bad_text_still_arrive(resolver):
    results = resolver.predict_many(["Anna", None])
    assert next(results).text == "Anna"
    with pytest.raises(TypeError, match="got NoneType"):
        next(results)


def test_threads_agree_with_one(resolver):
    jobs = [(text, language) for text in ODD[:8] for language in ("de", "en")]

    def run(job):
        return resolver.predict(job[0], language=job[1])

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(run, jobs))
    assert together == list(map(run, jobs))


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        (["Anna", "came"], {}, TypeError, r"wrap one sentence's tokens as \[tokens\]"),
        (b"Anna", {}, TypeError, "got bytes"),
        ([["Anna", 1]], {}, TypeError, "a token must be a string"),
        ("Anna", {"language": ["en"]}, TypeError, "language must be a string"),
        ("Anna", {"mentions": (0, 4)}, TypeError, "pair of integers"),
        ("Anna", {"mentions": [(0, 5)]}, crac.CracError, "not a stretch of the 4 characters"),
        ("a  b", {"mentions": [(1, 2)]}, crac.CracError, "not a stretch of the 2 words"),
        ([["a"]], {"mentions": [(0, 0)]}, crac.CracError, "the end is excluded"),
        ([["a"], ["b"]], {"mentions": [(0, 2)]}, crac.CracError, "crosses the end of a sentence"),
        ([["a"] * 20_001], {}, crac.CracError, "the limit is 20,000"),
        ("Anna", {"language": "Germn"}, crac.CracError, "did you mean German"),
        ("Anna", {"treebank": "de_potsdam"}, crac.CracError, "did you mean de_potsdamcc"),
        ("Anna", {"threshold": -0.1}, crac.CracError, "from 0 to 1"),
        ("Anna", {"threshold": "0.5"}, TypeError, "from 0 to 1"),
        ("Anna", {"speakers": "Bo"}, TypeError, "must be a list of names"),
        ("Anna", {"speakers": [1.5]}, TypeError, "must be a string or None"),
        ("Anna", {"speakers": ["A", "B"]}, crac.CracError, "each of the text's 1 line"),
        ([["a"]], {"speakers": []}, crac.CracError, "each of 1 sentences"),
        ([["a"]], {"markdown": True}, TypeError, "needs a string"),
    ],
)
def test_wrong_arguments(resolver, text, options, error, message):
    with pytest.raises(error, match=message):
        resolver.predict(text, **options)


def test_wrong_arguments_for_many(resolver):
    with pytest.raises(TypeError, match="use predict for one text"):
        resolver.predict_many("Anna came.")
    with pytest.raises(crac.CracError, match="no list for text 2"):
        list(resolver.predict_many(["a", "b"], mentions=[[]]))
    with pytest.raises(crac.CracError, match="more lists"):
        list(resolver.predict_many(["a"], mentions=[[], []]))
    with pytest.raises(crac.CracError, match="speakers has no list for text 2"):
        list(resolver.predict_many(["a", "b"], speakers=[None]))


@pytest.mark.parametrize(
    ("options", "served"),
    [
        ({"language": "Deutsch"}, ("de", "de_potsdamcc")),
        ({"language": "auto"}, ("de", "de_potsdamcc")),
        ({"language": "Finnish"}, ("fi", None)),
        ({"treebank": "en_gum"}, ("en", "en_gum")),
        ({"treebank": "en_news"}, ("en", "en_gum")),
        ({"treebank": "en_gum", "language": "auto"}, ("de", "en_gum")),
        ({"treebank": "my_corpus"}, (None, None)),
        ({}, (None, None)),
    ],
)
def test_a_document_says_what_served_it(resolver, options, served):
    for text in ("Der Hund schläft noch.", [["Der", "Hund", "schläft", "noch", "."]]):
        document = resolver.predict(text, **options)
        assert (document.language, document.treebank) == served


def test_mixed_languages_keep_their_order_and_share_batches(resolver, monkeypatch):
    texts = ["Der Hund schläft noch.", "The dog is still asleep.", "Koira nukkuu vielä."] * 10
    alone = [resolver.predict(text, language="auto") for text in texts[:3]]
    switches, switch = [], EnsembleMember.switch
    monkeypatch.setattr(
        EnsembleMember, "switch", lambda *given: switches.append(given[1]) or switch(*given)
    )
    together = list(resolver.predict_many(texts, language="auto"))
    assert [(d.text, d.treebank) for d in together] == [(d.text, d.treebank) for d in alone] * 10
    assert switches == ["de_potsdamcc", "en_gum", None]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ([["I", "came"], [], ["I", "sat"]], ["Ana", "Cy", None]),
        ([["I", "came"], ["I", "sat"]], [["Ana", "Ana"], ["-", "-"]]),
        ([["I", "came"], ["I", "sat"]], ("Ana", "Ana", None, None)),
        ("I came\nI sat", iter(["Ana", None])),
    ],
)
def test_speakers_and_options_reach_the_predictor(resolver, monkeypatch, text, speakers):
    seen = []
    monkeypatch.setattr(
        Predictor,
        "predict",
        lambda _, documents, route, **options: (
            seen.append((*documents, options)) or iter(documents)
        ),
    )
    resolver.predict(text, language="English", speakers=speakers, threshold=1)
    ((document, options),) = seen
    assert [(s.end, s.speaker) for s in document.sentences] == [(2, "Ana"), (4, None)]
    assert (document.language, options["threshold"]) == ("en", 1.0)


def test_markdown_and_the_resolved_texts_style(resolver):
    text = "Anna sees the lamp.\n\n```\nshe paints the book .\n```\n\nshe likes the book."
    document = resolver.predict(text, language="en", markdown=True)
    assert document.resolved_text(style="brackets") == text.replace("she likes", "she [Anna] likes")


@pytest.mark.parametrize("mark", ["\xad", "\u200e", "\u202b", "\u2060"])
@pytest.mark.parametrize("form", ["text", "turns", "tokens"])
def test_invisible_characters_do_not_change_the_entities(resolver, mark, form):
    def entities(mark):
        lines = [f"{mark}I met Tom{mark} and his sis{mark}ter .", f"He saw m{mark}e .", "I left ."]
        names = [f"An{mark}na", "Bob", f"{mark}Anna"]
        if form == "turns":
            text, names = "\n".join(map("{}: {}".format, names, lines)), None
        else:
            text = "\n".join(lines) if form == "text" else [line.split() for line in lines]
        document = resolver.predict(text, language="en", speakers=names)
        return [[(m.start, m.end, m.confidence) for m in e.mentions] for e in document.entities]

    assert entities(mark) == entities("") != []
