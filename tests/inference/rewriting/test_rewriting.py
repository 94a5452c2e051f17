"""What holds in every language: options, main mentions, markup, and properties."""

import re
import sys
import warnings
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crac.corpus.document import Document, Entity, Mention, Sentence, Word, mention_order
from crac.corpus.pronouns import GRAMMARS
from crac.corpus.text.offsets import from_tokens
from crac.corpus.zeros import Zero, with_zeros
from crac.errors import CracError
from crac.inference.api.rewriting import (
    STYLES,
    UnsupportedLanguageWarning,
    main_mentions,
    replace_pronouns,
)
from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.languages import choose_grammar
from crac.inference.api.rewriting.markup import Links
from crac.inference.api.rewriting.passage import Passage
from crac.inference.api.rewriting.patterns import compiled
from crac.inference.api.rewriting.voices import find_voices
from tests.inference.rewriting.marked import marked, resolved


def linked(document, *spans):
    mentions = (Mention(tuple(range(start, end)), end - 1) for start, end in spans)
    return document.with_entities((Entity(tuple(mentions)),))


def in_markup(text, *spans):
    """The words are what stands between ‹ and ›, or is a verbatim word between ‹! and ›."""
    plain, words = "", []
    for number, piece in enumerate(re.split("[‹›]", text)):
        form = piece.removeprefix("!")
        if number % 2:
            offsets = len(plain), len(plain) + len(form)
            words.append(Word(form, offsets=offsets, is_verbatim=form != piece))
        plain += form
    sentences = (Sentence(0, len(words)),)
    return linked(Document("markup", tuple(words), sentences, text=plain, language="en"), *spans)


def test_an_unknown_style_is_refused():
    with pytest.raises(CracError, match="'replace' or 'brackets', not 'bracket'"):
        resolved("[1 Ann] sat.", style="bracket")


def test_a_language_without_rules_is_left_with_one_warning():
    line = "[1 Anna] tuli. [1 Hän] istui, ja [1 hän] söi."
    with pytest.warns(UnsupportedLanguageWarning, match="'fi'.*'brackets'") as caught:
        assert resolved(line, "fi") == "Anna tuli. Hän istui, ja hän söi."
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        assert "Hän [Anna] istui" in resolved(line, "fi", style="brackets")
        main_mentions(marked(line, "fi"), language="fi")


@pytest.mark.parametrize(
    ("language", "line", "expected"),
    [
        ("ru", "[1 Анна] пришла. [1 Она] спит.", "Анна пришла. Анна спит."),
        ("it", "Parlo [1 del medico]. [1 Lui] tace.", "Parlo del medico. Il medico tace."),
        ("en", "[1 The man] sat. Then [1 he] slept.", "The man sat. Then the man slept."),
    ],
)
def test_without_a_language_it_is_guessed(language, line, expected):
    assert replace_pronouns(replace(marked(line, language), language=None)) == expected


def test_the_documents_language_serves_unless_another_is_named():
    document = replace(marked("[1 Ann] sat. [1 She] slept."), language="de-AT")
    assert replace_pronouns(document) == "Ann sat. She slept."
    assert replace_pronouns(document, language="en") == "Ann sat. Ann slept."


@pytest.mark.parametrize(
    ("language", "line", "expected"),
    [
        ("en", "[1 He] met [1 the boss], [1 Tom Hill].", "Tom Hill"),
        ("en", "[1 *They both] left. [1 The twins] ran.", "The twins"),
        ("en", "[1 He] is [1 a doctor]. [1 The man] is kind.", "The man"),
        ("en", "[1 It] is easy [1 to *forget a password].", "It"),
        ("en", "[1 Tired Cook] quits. We met [1 Tim Cook].", "Tim Cook"),
        ("ru", "Я видел [1 Анну]. Там [1 Анна] спала.", "Анна"),
    ],
)
def test_the_main_mention(language, line, expected):
    document = marked(line, language)
    (main,) = main_mentions(document, language=language)
    assert " ".join(document.words[word].form for word in main.words) == expected


def test_only_a_dropped_subject_is_spelt_out_but_any_zero_gets_a_bracket():
    document = marked("[1 Lucía] vino. Juan vio∅ pan.", "es", relation="obj")
    assert replace_pronouns(document, language="es") == document.text
    assert "vio [Lucía] pan" in replace_pronouns(document, language="es", style="brackets")


def test_tags_show_what_the_words_do_not():
    document = marked("[1 Ann] knew I saw [1 her] duck.")
    words = list(document.words)
    words[4] = replace(words[4], feats="Poss=Yes")
    assert replace_pronouns(replace(document, words=tuple(words))) == "Ann knew I saw Ann's duck."


def test_a_phrase_with_my_stays_with_its_speaker():
    document = linked(from_tokens([["My", "sister", "came"], ["She", "sat"]]), (0, 2), (3, 4))
    for speaker, expected in [("Ana", "My sister sat"), ("Bo", "She sat")]:
        first, second = document.sentences
        turns = replace(first, speaker="Ana"), replace(second, speaker=speaker)
        assert replace_pronouns(replace(document, sentences=turns), language="en").endswith(
            expected
        )


@pytest.mark.parametrize(
    ("language", "tokens", "spans", "expected"),
    [
        ("zh", "安娜 来 了 。 她 很 累", [(0, 1), (4, 5)], "安娜来了。她 [安娜]很累"),
        ("zh", "孩 子 来 了 。 他 们 累", [(0, 2), (5, 7)], "孩子来了。他们 [孩子]累"),
        ("ja", "花子 が 来た 。 彼女 は 寝た", [(0, 1), (4, 5)], "花子が来た。彼女 [花子]は寝た"),
    ],
)
def test_brackets_in_scripts_without_spaces(language, tokens, spans, expected):
    document = linked(from_tokens([tokens.split()], text=tokens.replace(" ", "")), *spans)
    assert replace_pronouns(document, language=language, style="brackets") == expected


@pytest.mark.parametrize(
    ("text", "spans", "replaced", "bracketed"),
    [
        (
            '‹The› **‹o\xadld›**\n[‹man›](/it "it") ‹said› *‹he›* ‹left›',
            [(0, 3), (4, 5)],
            "said *the old man* left",
            "said *he [the old man]* left",
        ),
        ("‹Redis› ‹has› `‹!it›`", [(0, 1), (2, 3)], "has `it`", "has `it`"),
        ("`‹!Foo›` ‹runs› ‹as› ‹it› ‹can›", [(0, 1), (3, 4)], "as it can", "as it can"),
        ("‹Redis› ‹says› ‹it›‹(›‹too›‹)›", [(0, 1), (2, 3)], "Redis(too)", r"it \[Redis\](too)"),
        ("[redis]: /r\n\n‹Redis› ‹likes› ‹it›", [(0, 1), (2, 3)], "s Redis", r"it \[Redis\]"),
        ("[it]: /r\n\n‹Redis› ‹likes› [‹it›]", [(0, 1), (2, 3)], "likes [it]", "likes [it]"),
        ("‹Redis› ‹likes› [‹it›](/r)", [(0, 1), (2, 3)], "[Redis](/r)", "[it [Redis]](/r)"),
    ],
)
def test_markup_is_neither_copied_nor_broken(text, spans, replaced, bracketed):
    document = in_markup(text, *spans)
    assert replace_pronouns(document).endswith(replaced)
    assert replace_pronouns(document, style="brackets").endswith(bracketed)


@pytest.mark.parametrize("language", GRAMMARS)
def test_every_pattern_compiles_and_marks_its_word(language):
    grammar = GRAMMARS[language]
    own = grammar.subjects.stays if grammar.subjects else ()
    for pattern in (*grammar.dummies, *grammar.stays, *grammar.replaced, *own):
        assert "@" in compiled(language, pattern).pattern


@st.composite
def documents(draw):
    """Any words of a language, with any entities and zeros."""
    language = draw(st.sampled_from([*GRAMMARS, "et"]))
    grammar = GRAMMARS.get(language) or GRAMMARS["en"]
    others = ["Anna", "Hunde", "dogs", "Иван", "Tom's", "l'a", "3", "\xad", *"\"'.,-(?"]
    pools = (grammar.third, grammar.function_words, grammar.noun_genders or others, others)
    word = st.one_of(*(st.sampled_from(sorted(pool)) for pool in pools))
    word = st.one_of(word, word, word.map(str.capitalize))
    sentences = draw(st.lists(st.lists(word, min_size=1, max_size=8), min_size=1, max_size=3))
    document = replace(from_tokens(sentences), language=language)
    verb = draw(st.integers(0, len(document.words) - 1))
    document = with_zeros(document, [Zero(verb, "nsubj")])
    entities = [{Mention((verb + 1,), verb + 1)}, set()]
    for sentence in document.sentences:
        for _ in range(draw(st.integers(1, 4))):
            start = draw(st.integers(sentence.start, sentence.end - 1))
            end = min(start + draw(st.sampled_from([1, 1, 2, 3, 6])), sentence.end)
            head = draw(st.integers(start, end - 1))
            entities[draw(st.booleans())].add(Mention(tuple(range(start, end)), head))
    own = (Entity(tuple(sorted(mentions, key=mention_order))) for mentions in entities if mentions)
    return document.with_entities(tuple(own))


@pytest.mark.filterwarnings("ignore::crac.inference.api.rewriting.UnsupportedLanguageWarning")
@settings(max_examples=300, deadline=None, derandomize=True)
@given(documents(), st.booleans())
def test_properties_of_any_document(document, descriptions):
    bracketed = replace_pronouns(document, style="brackets", descriptions=descriptions)
    assert re.sub(r" \\?\[[^\[\]]+\]", "", bracketed) == document.text
    assert "[" not in replace_pronouns(document, descriptions=descriptions)
    for entity, main in zip(document.entities, main_mentions(document), strict=True):
        assert main in entity.mentions
    verbatim = replace(document, words=tuple(replace(w, is_verbatim=True) for w in document.words))
    for style in STYLES:
        for untouched in (document.with_entities(()), verbatim):
            assert replace_pronouns(untouched, style=style, descriptions=True) == document.text


@pytest.mark.parametrize("style", STYLES)
def test_the_work_grows_linearly_in_one_sentence_about_one_entity(style):
    def calls(repeats):
        words = [w for n in range(repeats) for w in ("the", f"man{n}", "said", "he", "saw", "Tom")]
        spans = [
            (6 * n + a, 6 * n + b) for n in range(repeats) for a, b in ((0, 2), (3, 4), (5, 6))
        ]
        document, events = linked(from_tokens([words]), *spans), []
        sys.setprofile(lambda *_: events.append(None))
        try:
            replace_pronouns(document, language="en", style=style, descriptions=True)
        finally:
            sys.setprofile(None)
        return len(events)

    calls(1)
    assert calls(120) < 4.5 * calls(30)


def test_a_speaker_called_me_is_no_explanation():
    line = "[1 Me]: Call [1 me].\\n[2 Mom]: Did [1 you] tell [2 me]?"
    assert resolved(line, style="brackets") == "Me: Call me.\nMom: Did you tell me [Mom]?"


def test_the_main_mention_does_without_a_preposition_if_it_can():
    document = marked("Wir spielen [1 im Garten]. [1 Der Garten] ist groß.", "de")
    assert main_mentions(document, language="de")[0].words == (5, 6)


def test_without_a_language_the_first_person_counts_like_the_third():
    document = marked("[1 Ich] gewann.", None)  # `ich` is also Polish for `their`
    assert choose_grammar(document, None).language == "de"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_any_line_end_closes_a_quotation_and_starts_a_link_definition(end):
    document = marked(f'Tom said: "Go.{end}{end}[1 Ann] sat.')
    voices = find_voices(Passage(document, GRAMMARS["en"], ()))
    assert [bool(voice.quotation) for voice in voices[-5:]] == [True, True, False, False, False]
    assert Links(f"See [it].{end}{end}[it]: x.html").is_broken_by(Edit(5, 7, "Ann"))
