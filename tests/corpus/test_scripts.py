import pytest

from crac.corpus.text.offsets import from_text
from crac.errors import InputError


def split(text, language=None):
    document = from_text(text, language=language)
    assert all(word.form == text[slice(*word.offsets)] for word in document.words)
    return [" ".join(w.form for w in document.words[s.start : s.end]) for s in document.sentences]


@pytest.mark.parametrize("language", [None, "zh", "ja", "en"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "他是我的朋友。“她呢？”我问他们。",
            ["他 是 我 的 朋友 。", "“ 她 呢 ？ ”", "我 问 他们 。"],
        ),
        ("她們的媽媽用iPhone！𠮷他人", ["她們 的 媽媽 用 iPhone ！", "𠮷 他人"]),
        (
            "田中さんは医者です。彼の犬は白い。",
            ["田中 さん は 医者 です 。", "彼 の 犬 は 白い 。"],
        ),
        ("「はい。」と彼女は言う。「犬だ」", ["「 はい 。 」 と 彼女 は 言う 。", "「 犬 だ 」"]),
        ("Tom saw 北京和上海. He left.", ["Tom saw 北京 和 上海 .", "He left ."]),
        ("สมชายไปตลาด เขาซื้อข้าว", ["สมชาย ไป ตลาด", "เขา ซื้อ ข้าว"]),
        ("ខ្ញុំទៅផ្សារ។គាត់មក។", ["ខ្ញុំ ទៅ ផ្សារ ។", "គាត់ មក ។"]),
    ],
)
def test_scripts_without_spaces_are_split(text, expected, language):
    assert split(text, language) == expected


def test_a_long_line_of_chinese_is_no_overlong_word(monkeypatch):
    monkeypatch.setattr("crac.corpus.limits.MAX_WORD_CHARACTERS", 50)
    assert split("他是医生。" * 20) == ["他 是 医生 。"] * 20


def test_a_script_that_cannot_be_split_is_refused_unless_it_is_only_quoted():
    with pytest.raises(InputError, match=r"f:2: text in the Tibetan script .* lists of tokens"):
        from_text("No 1\nབོད་ཀྱི་སྐད་ཡིག", source="f")
    assert split("Tibet is བོད there.") == ["Tibet is བོད there ."]
