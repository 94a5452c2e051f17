from collections import defaultdict

from hypothesis import given

from crac.report.drawing import draw_pair
from crac.report.layout import Text, lines
from crac.report.terminal import document_view
from crac.scoring.alignment import align
from tests.report.example import KEY, RESPONSE
from tests.scoring.notation import parse
from tests.scoring.strategies import TEXT, documents, matches


def drawn(key, response, match="head"):
    return draw_pair(key, response, align(key, response, match=match, singletons=False), match)


def test_the_terminal_view_needs_no_colour():
    assert document_view(KEY).plain.splitlines()[:3] == [
        "[Marta Lind]₁ keeps [the lighthouse on [Gull Island]₃]₂.",
        "[A letter…]₄ reached [her]₁ today […from [[her]₁ brother]₅]₄.",
        "[He]₅ wants to visit [the island]₃ and [∅]₅ paint [the old tower]₂.",
    ]
    assert document_view(parse("a[red]b \x1b[2J")).plain == "a[red]b  [2J"


@given(documents())
def test_lines_nest_and_each_mention_covers_just_its_words(document):
    covered, text = defaultdict(str), ""
    for line in lines(document):
        stack = []
        for item in line:
            if isinstance(item, Text):
                text += item.text
                for mention in stack:
                    covered[mention] += item.text.replace(" ", "")
            elif item.kind == "open":
                stack.append(item.mention)
            else:
                assert stack.pop() == item.mention
        assert not stack
    assert text == "a b c d e f gh i j k l"
    mentions = [mention for entity in document.entities for mention in entity.mentions]
    assert covered == {m: "".join(TEXT.words[w].form for w in m.words) for m in mentions}


@given(documents(), documents(), matches)
def test_no_two_entities_of_a_side_share_a_number(key, response, match):
    for side in drawn(key, response, match).sides:
        labels = {(entity, mark.label) for (entity, _), mark in side.marks.items()}
        assert len(labels) == len({label for _, label in labels}) == len(side.document.entities)


def test_a_wrong_zero_is_named_by_its_parent():
    key = parse("[1 Ana ] [1 herself ]\n[1 ∅>1:nsubj ] sang [1 ∅>2:nsubj ] ran fast")
    response = parse("[1 Ana ] [1 herself ]\nsang ran [2 ∅>2:nsubj ] fast [1 ∅>3:_ ]")
    assert [(note.kind, note.text) for note in drawn(key, response).notes[1]] == [
        ("missed_zero", "“∅” (nsubj of “sang”) is not predicted."),
        ("missed_zero", "“∅” (nsubj of “ran”) is found, but linked to nothing."),
        ("spurious_zero", "“∅” (dependent of “fast”) is no mention in the gold."),
    ]


def test_errors_are_explained_at_their_sentences():
    notes = drawn(KEY, RESPONSE).notes
    assert {number + 1: [note.text for note in notes[number]] for number in notes} == {
        1: ["“the lighthouse” should be “the lighthouse on Gull Island”, but counts as a match."],
        2: ["“A letter … from her brother” is found, but linked to nothing."],
        3: ["“the old tower” is not predicted."],
        4: [
            "“port” is no mention in the gold.",
            "“The keeper” is not linked to “her” in sentence 2.",
            "“it” is wrongly linked to “the lighthouse” in sentence 1.",
        ],
        5: [
            "“The little” should be “The little boat”.",
            "“him” is not linked to “∅” (nsubj of “paint”) in sentence 3.",
            "“him” is wrongly linked to “The keeper” in sentence 4.",
        ],
    }
