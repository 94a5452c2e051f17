"""The suite of benchmarks/everyday.py: its texts, its judging, and that none is trained on."""

import json
import re
import unicodedata
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

import crac
from benchmarks import everyday
from crac.corpus.formats.passages import _unmarked

ROOT = Path(__file__).parents[1]
LANGUAGES = {"cs", "de", "en", "es", "fr", "it", "nl", "no", "pl", "ru"}
REWRITTEN = {"resolved", "markdown", "urls"}
KINDS = {"ordinary", "chat", "speakers", "quotes", "parallel", "modifiers", "non-referring"}
KINDS |= {"neuter", "possessives", "tiny", "titles", "invisible", "unspaced", *REWRITTEN}


@pytest.fixture(scope="module")
def suite():
    return everyday.read_suite()


def test_the_suite_has_enough_texts_in_ten_languages(suite):
    languages = Counter(case.language for case in suite)
    assert {language for language, count in languages.items() if count >= 30} >= LANGUAGES
    assert {case.kind for case in suite} == KINDS
    assert len({case.text for case in suite}) == len(suite) >= 300


def test_every_text_has_what_its_kind_is_judged_by(suite):
    for case in suite:
        assert case.same or case.different or case.non_referring or case.resolved, case.text
        assert bool(case.resolved) == (case.kind in REWRITTEN), case.text
        assert bool(case.turns) == (case.kind == "speakers"), case.text
        assert "\\" not in case.text
        if case.turns:
            assert case.text == " ".join(token for _, tokens in case.turns for token in tokens)


def test_marks_are_on_whole_words(suite):
    for case in suite:
        for start, end in case.words if case.kind != "unspaced" else ():
            edges = case.text[max(0, start - 1) : start + 1], case.text[end - 1 : end + 1]
            assert not any(len(edge) == 2 and edge.isalpha() for edge in edges), case.text


def test_the_markup_is_read(tmp_path):
    lines = [
        "== resolved",
        r"{1 Ro\u00adsa} saw {2 Al}.\n{- It} hit {1 her}.",
        "=> unchanged",
        r"=> A\nB",
        "",
        "== speakers",
        "@Ana {1 I} sing . @Bo So do {2 I}",
    ]
    (tmp_path / "en.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    text, rosa, al, her = "Ro\xadsa saw Al.\nIt hit her.", (0, 5), (10, 12), (21, 24)
    turns = [("Ana", ["I", "sing", "."]), ("Bo", ["So", "do", "I"])]
    pairs = [(rosa, her)], [(rosa, al), (al, her)]
    assert everyday.read_suite(tmp_path) == [
        everyday.Case("en", "resolved", text, *pairs, [(14, 16)], [text, "A\nB"]),
        everyday.Case("en", "speakers", "I sing . So do I", [], [((0, 1), (15, 16))], turns=turns),
    ]


@pytest.mark.parametrize("line", ["{1 Tom left", "{Tom} left", "{1 old Tom} left"])
def test_a_broken_mark_is_refused(line):
    with pytest.raises(ValueError, match="a mark is not like"):
        everyday.parse_case(line, "en", "ordinary")


def test_json_cases_are_read(tmp_path):
    row = {"language": "en", "trait": "tiny", "text": "Al ran. He fell.", "different": []}
    path = tmp_path / "cases.jsonl"
    path.write_text(json.dumps(row | {"same": [[[0, 2], [8, 10]]]}) + "\n\n")
    expected = everyday.parse_case("{1 Al} ran. {1 He} fell.", "en", "tiny")
    assert everyday.read_json_cases(path) == [expected]


def predicted(text, entities, resolved=None):
    """A result whose mentions are (first, last, head), counting the words between spaces."""
    offsets = [word.span() for word in re.finditer(r"\S+", text)]

    def mention(first, last, head):
        return SimpleNamespace(start_char=offsets[first][0], end_char=offsets[last][1], head=head)

    return SimpleNamespace(
        word_offsets=offsets,
        entities=[SimpleNamespace(mentions=[mention(*m) for m in own]) for own in entities],
        resolved_text=lambda: resolved,
    )


AUNT = "{1 Tom} met {1 his} {2 aunt} and {2 she} waved"
TOM, HIS, HIS_AUNT, SHE = (0, 0, 0), (2, 2, 2), (2, 3, 3), (5, 5, 5)


@pytest.mark.parametrize(
    ("line", "entities", "n_faults"),
    [
        (AUNT, [[TOM, HIS], [HIS_AUNT, SHE]], 0),
        (AUNT, [[TOM, HIS], [HIS_AUNT], [SHE]], 1),
        (AUNT, [[TOM, HIS, HIS_AUNT, SHE]], 4),
        # Words that were not predicted are each alone.
        (AUNT, [], 2),
        ("{1 Tom} met {2 Al}", [], 0),
        # A mention that covers two marked words stands only for its head.
        (AUNT, [[TOM], [HIS_AUNT, SHE]], 1),
        (AUNT, [[TOM, (1, 3, 1)], [(3, 3, 3), SHE]], 1),
        # A name may have its head on another word.
        ("Ann {1 Lee} said {1 she} won", [[(0, 1, 0), (3, 3, 3)]], 0),
        # The shortest mention decides, and one that is headed before one that covers.
        ("{1 Ann} and Al think {1 she} won", [[(0, 2, 0)], [(0, 0, 0), (4, 4, 4)]], 0),
        ("{1 Ann} and Al think {1 she} won", [[(0, 2, 0), (4, 4, 4)], [(0, 0, 0)]], 1),
        ("the old {1 mill} and {1 it}", [[(1, 2, 1)], [(0, 2, 2), (4, 4, 4)]], 0),
        # A text that was not split into words links nothing.
        ("{1 李明}说{1 他}累了", [[(0, 0, 0)]], 1),
        ("rain fell and {- it} got late", [], 0),
        ("rain fell and {- it} got late", [[(3, 3, 3)]], 0),
        ("rain fell and {- it} got late", [[(0, 0, 0), (3, 3, 3)]], 1),
    ],
)
def test_links_are_judged(line, entities, n_faults):
    case = everyday.parse_case(line, "en", "ordinary")
    assert len(everyday.faults(case, predicted(case.text, entities))) == n_faults


def test_resolved_text_is_judged_where_it_is_given():
    case = everyday.parse_case("He is a vet", "en", "resolved")
    wrong = predicted(case.text, [], "A vet is a vet")
    assert not everyday.faults(case, wrong)
    case.resolved = ["Al is a vet", case.text]
    assert everyday.faults(case, wrong) == ["resolved as 'A vet is a vet'"]
    assert not everyday.faults(case, predicted(case.text, [], case.text))


def test_the_halves_share_out_every_kind_and_language(suite):
    a, b = (everyday.half(suite, name) for name in "ab")
    assert sorted(case.text for case in a + b) == sorted(case.text for case in suite)
    assert a == everyday.half(suite, "a")
    for group in (lambda case: case.kind, lambda case: (case.kind, case.language)):
        counts = Counter(map(group, a))
        counts.subtract(map(group, b))
        assert set(counts.values()) <= {-1, 0, 1}


def test_the_library_takes_every_kind_and_keeps_its_offsets(suite, tiny_model):
    cases = list({case.kind: case for case in suite if case.language == "en"}.values())
    results = list(everyday.predictions(crac.load(tiny_model), cases))
    assert sorted(document.text for _, document in results) == sorted(case.text for case in cases)
    assert all(case.text == document.text for case, document in results)


def runs(text):
    """Every run of seven words, or all the words of a shorter text."""
    visible = "".join(c for c in text.casefold() if unicodedata.category(c) != "Cf")
    words = re.findall(r"\w+", visible)
    return {tuple(words[start : start + 7]) for start in range(max(1, len(words) - 6))}


def test_runs_ignore_case_punctuation_and_invisible_characters():
    assert runs("Al ran. He fell!") == runs("al ran, he fe\xadll")
    assert runs("a b c d e f g h") & runs("x b c d e f g h y") == {tuple("bcdefgh")}
    assert not runs("a b c d e f g") & runs("x b c d e f g")


@pytest.fixture(scope="module")
def trained_runs():
    """The markup is only stripped, since tokenising thousands of passages is slow."""
    found = {
        run
        for path in ROOT.glob("conf/passages/*.txt")
        for line in path.read_text(encoding="utf-8-sig").splitlines()
        if line.strip() and not line.startswith("#")
        for run in runs(_unmarked(line.replace("\\n", "\n"))[0])
    }
    assert found, "conf/passages has no passages to compare with"
    return found


def test_no_text_of_the_suite_is_trained_on(suite, trained_runs):
    assert [case.text for case in suite if runs(case.text) & trained_runs] == []


def test_no_known_failing_text_is_trained_on(shared_data, trained_runs):
    cases = everyday.read_json_cases(shared_data / "everyday" / "failing.jsonl")
    assert [case.text for case in cases if runs(case.text) & trained_runs] == []
