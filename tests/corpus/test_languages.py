from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.catalog import load_treebanks
from crac.corpus.text.detection import text_language, with_language
from crac.corpus.text.languages import AUTO, check_treebank, language_code, treebank_language
from crac.corpus.text.offsets import from_tokens
from crac.errors import CracError

NAMES = {
    "de": "de|DE| de |deu|ger|de-AT|de_DE.UTF-8|German|GERMAN|deutsch|allemand|Austrian German",
    "no": "no|nb|nn|nob|nno|nb-NO|Norwegian|norsk|Bokmål|Nynorsk",
    "pt": "por|pt-BR|Português|portugues|Brazilian Portuguese|Portuguese (Brazil)",
    "cs": "ces|cze|Czech|čeština|cestina|c\u030ces\u030ctina",
    "zh": "zh-Hant-TW|zho|cmn|Mandarin|Chinese|中文",
    "ru": "rus|Русский",
    "tr": "Türkçe|TURKISH",
    "en": "eng|en-english|en_gum|English (US)",
    "grc": "grc|Ancient Greek",
    "non": "old-norse",
    "sw": "Swahili|swh",
    AUTO: "auto|AUTO",
    None: "|und|mul",
}


@pytest.mark.parametrize(("code", "names"), NAMES.items())
def test_names_codes_and_tags_mean_their_code(code, names):
    assert {name: language_code(name) for name in names.split("|")} == dict.fromkeys(
        names.split("|"), code
    )


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("germn", r"German \(de\)"),
        ("Germann", r"German \(de\)"),
        ("Deutch", r"\(de\)|\(nl\)"),
        ("englsh", r"English \(en\)"),
        ("Spansh", r"Spanish \(es\)"),
        ("cz", r"Czech \(cs\)"),
        ("jp", r"Japanese \(ja\)"),
        ("xx", "give a name or a code"),
        ("12345", "give a name or a code"),
    ],
)
def test_what_is_no_language_is_refused_with_the_nearest(name, hint):
    with pytest.raises(CracError, match=f"is no language.*({hint})"):
        language_code(name)


@given(st.text(st.characters(), max_size=8))
def test_any_name_gives_a_code_that_means_itself_or_an_error(name):
    with suppress(CracError):
        code = language_code(name)
        assert language_code(code) == code


def test_the_catalogs_languages_are_their_own_codes():
    for name, treebank in load_treebanks().items():
        assert language_code(treebank.language) == treebank_language(name) == treebank.language
        check_treebank(name)


def test_the_prefix_of_a_models_treebank_is_a_language_to_it():
    own = ["de_potsdamcc", "xx_new", "deu_news", "contracts"]
    names = ["XX", "xx-a", "deu", "contracts", "German"]
    assert [language_code(name, own) for name in names] == ["xx", "xx", "deu", "contracts", "de"]


def test_a_treebank_has_a_language_only_if_its_name_begins_with_one():
    names = ["it_cdt", "deu_news", "nb_news", "my_corpus", "med_notes", "xx_new", "news", None]
    assert list(map(treebank_language, names)) == ["it", "de", "no", *[None] * 5]


@pytest.mark.parametrize(
    ("meant", "names"),
    [
        ("en_gum", "en_gumm en_gun en_gmu en-gum EN_GUM engum gum eng_gum em_gum"),
        ("de_potsdamcc", "de_potsdam de_postdamcc de_potsdamc de_potsdam_cc potsdamc"),
        ("no_bokmaalnarc", "no_bokmalnarc nb_bokmaalnarc no_bokmaal"),
        ("sl_senticoref", "sl_senticorref"),
    ],
)
def test_a_misspelt_treebank_is_refused(meant, names):
    for name in names.split():
        with pytest.raises(CracError, match=f"did you mean {meant}\\?"):
            check_treebank(name, ["sl_senticoref"])


def test_a_new_treebank_passes_but_not_a_language():
    names = "de_news de_droc de_tuebadz en_ontonotes en_gum2 fr_parcorfull cs_pud it_cdt sk_pdt"
    for name in [*names.split(), "de", "xx_new", "news", "my_corpus", "de_potsdamcc_news"]:
        check_treebank(name)
    check_treebank("en_gumm", ["en_gumm"])
    with pytest.raises(CracError, match="but the language de"):
        check_treebank("German")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Anna came. She sat."),
        ("de", "Max rennt. Er schwitzt."),
        ("de", "M\u00ada\u00adx ren\u00adnt. E\u00adr schw\u00adit\u00adzt.\u200e \ud83d"),
        ("de", "Er schwitzt: https://example.org/what-the-people-of-the-world-should-know"),
        ("fr", "Paul dort. Il ronfle."),
        ("pt", "A Ana chegou. Ela sorriu."),
        ("no", "Eg veit ikkje kva ho heiter."),
        ("uk", "Анна прийшла. Вона сіла."),
        ("zh", "安娜来了。她坐下了。"),
        ("de", "All rights are reserved by the author. " * 15 + "Der Hund schläft noch. " * 500),
        (None, ""),
        (None, "12 345 😀"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_detection(language, text):
    assert text_language(text, AUTO) == language
    assert with_language(from_tokens([text.split()]), AUTO).language == language
    assert text_language(text, "hu") == "hu"
