from dataclasses import replace

import pytest

from crac.corpus.formats.table import fit
from crac.corpus.text.offsets import from_text


def speakers(text, **options):
    return [sentence.speaker for sentence in from_text(text, **options).sentences]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana: I bought a boat. It leaks.\nBob: I bought a car.", ["Ana", "Ana", "Bob"]),
        ("Dr. Lee: Does it hurt?\r\nMrs. van Dam: Yes.", ["Dr. Lee", "Mrs. van Dam"]),
        ("ANA (laughing): No!\n\nOLD BOB: Why?", ["ANA", "OLD BOB"]),
        ("[10:02] ana: late\n[10:03] bob_92: same", ["ana", "bob_92"]),
        (
            "12/03/24, 10:02 - Ana: Hi\n\nall\n12/03/24, 10:03 PM - Bo Li: Hi",
            ["Ana", "Ana", "Bo Li"],
        ),
        ("[12.03.24, 10:02:11] Ana: Hallo", ["Ana"]),
        ("Ana (10:02): hi\nBob [10:03]: hey", ["Ana", "Bob"]),
        ("**Ana:** I won.\n**Bob**: I lost.", ["Ana", "Bob"]),
        ("A: Who?\nB: Me.\nA: Oh", ["A", "B", "A"]),
        ("Speaker 1: Go on.\nSPEAKER_02: No.", ["Speaker 1", "SPEAKER_02"]),
        ("User: Help me\nAssistant: Sure.\n\nSpeed: low.", ["User", "Assistant", "Assistant"]),
        ("Inès : Je pars.\nLuc\u202f: Moi aussi.", ["Inès", "Luc"]),
        ("Ana: Compré un barco.\nLuis: Compré un coche.", ["Ana", "Luis"]),
        ("Аня: я дома\nБорис: я тоже", ["Аня", "Борис"]),
        ("小明：我买了船。\n小红：我买了车。", ["小明", "小红"]),
        ("Ana: Hi. Bob: Hello. Dr. Lee: Sit.", ["Ana", "Bob", "Dr. Lee"]),
        ("Ana: Ask Dr. Lee: he knows.\nBob: Fine. Cheap: a bus.", ["Ana", "Bob", "Bob"]),
        ("Ana, 10:02: late\n~ Bo, 10:03: same", ["Ana", "~ Bo"]),
        ("Ana 😀:I won\nVan:I lost", ["Ana 😀", "Van"]),
        ("Ana: I am late.", ["Ana"]),
        ("Mom: dinner is ready\nMe: coming", ["Mom", "Me"]),
        ("Jan: Essen ist fertig\nIch: komme", ["Jan", "Ich"]),
        ("[10:02] Bo: I won\n[10:03] +1 (555) 123-4567: I lost", ["Bo", "+1 (555) 123-4567"]),
        ("Ana:\nI won.\nBob:\nI lost.", ["Ana", "Bob"]),
        ("- Ana: I fixed it\n- Bob: I broke it", ["Ana", "Bob"]),
        ("A chat\nAna: I won.\nBob: I lost.\n\nI read it.", [None, "Ana", "Bob", None]),
        ("Ana: I won.\n\nI am glad.\n\nBob: I lost.", ["Ana", "Ana", "Bob"]),
        ("Ana: I won.\nNote: it was close.\nBob: I lost.", ["Ana", "Ana", "Bob"]),
    ],
)
def test_a_turn_gives_its_sentences_a_speaker(text, expected):
    assert speakers(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Note: I was here.\nWarning: you may fall.",
        "From: Ana\nTo: Bob\nSubject: I quit\n\nI mean it.",
        "Step 1: I mix it.\nStep 2: I bake it.",
        "Ingredients:\nflour\neggs",
        "Hinweis: Ich bin weg.\nAchtung: Du auch.",
        "Engine: diesel\nDoors: 4\nSeats: leather",
        "Engine: diesel\nDoors: 4\n\nEngine: petrol\nDoors: 2",
        "Latency: The wait.\nJitter: Its spread.\nLoss: What drops.\nRate: What passes.",
        "- **Fast:** You wait less.\n- **Small:** You store less.",
        "Querida Ana:\nI miss you.",
        "Confession: I ate it.",
        "Battery: I get ten hours.\nScreen: I love it.",
        "珍妮告诉记者：“我赢了。”",
        "玛丽摇头：“我不去。”",
        "他表示：我赢了。",
        "Tom said: I won.\nAnn replied: I lost.",
        "[10:02] ERROR: disk full\n[10:03] INFO: retrying",
        "At 10:30 I left.\nhttps://example.org is mine.",
        "There was only one city that I wanted to see in my life, and it was\nParis: I went.",
    ],
)
def test_other_labels_are_no_speakers(text):
    assert set(speakers(text, language="en")) == {None}


@pytest.mark.parametrize("language", ["en", "de", "fr", "hu", None])
def test_the_label_opens_the_first_sentence(language):
    document = from_text("[10:02] Dr. Lee: Go! Now.\n[10:03] D: No", language=language)
    found = [" ".join(w.form for w in document.words[s.start : s.end]) for s in document.sentences]
    assert found == ["[ 10:02 ] Dr. Lee : Go !", "Now .", "[ 10:03 ] D : No"]


@pytest.mark.parametrize("language", ["no", None])
def test_a_small_i_is_not_always_the_speaker(language):
    assert speakers("Oslo: Det regner i dag.", language=language) == [None]


def test_text_keeps_the_speakers_that_it_spells():
    document = from_text("Ana: I won.\nBob: I lost.", language="en-GB")
    assert document.language == "en"
    assert fit([document], "text")[1] == []
    renamed = tuple(replace(sentence, speaker="Cy") for sentence in document.sentences)
    assert fit([replace(document, sentences=renamed)], "text")[1] == [
        "the speakers of 2 sentence(s)"
    ]
