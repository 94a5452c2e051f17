"""The words for the speaker and for the hearer, in the singular. The lists are model-written.

A form with `?` is also another word, as English `mine` and German `meine` are. A form with a
capital must have it inside a sentence, as German polite `Sie` does.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Person:
    role: Literal["speaker", "hearer", "hearers"]
    """`hearers` is for a polite form that is also the plural."""
    is_ambiguous: bool


def _persons(speaker: str, hearer: str, hearers: str = "") -> dict[str, Person]:
    roles: dict[Literal["speaker", "hearer", "hearers"], str]
    roles = {"speaker": speaker, "hearer": hearer, "hearers": hearers}
    return {
        form.rstrip("?"): Person(role, form.endswith("?"))
        for role, forms in roles.items()
        for form in forms.split()
    }


def _declined(stem: str, endings: str) -> str:
    return "".join(f" {stem}{ending}" for ending in endings.split())


_RUSSIAN = "й я ё е и его ей ему ю им ём ем их ими"
_UKRAINIAN = "я є ї го єї єму їй ю їм єю їх їми"
_CZECH = "é ého ému ém ým ou ých ými oje oji ojí"

PERSONS = {
    "ca": _persons(
        "jo mi em m' me 'm -me meu meva meus meves",
        "tu et t' 't -te teu teva teus teves vostè",
    ),
    "cs": _persons(
        "já mě mne mi mně mnou můj má?" + _declined("m", _CZECH),
        "ty? tě tebe ti? tobě tebou tvůj tvá" + _declined("tv", _CZECH),
        "vy vás vám vámi váš vaše vaši vaší vašeho vašemu vašem vaším",
    ),
    "da": _persons("jeg mig min? mit mine", "du dig din dit dine"),
    "de": _persons(
        "ich mich mir mein meine? meinen?" + _declined("mein", "em er es s"),
        "du dich dir dein" + _declined("dein", "e em en er es s"),
        "Sie Ihnen Ihr" + _declined("Ihr", "e em en er es"),
    ),
    "en": _persons("i me my mine? myself", "you your yours yourself u? ur ya? thou thee thy"),
    "es": _persons(
        "yo me mí mi mis conmigo mío mía míos mías",
        "tú te ti tu tus contigo tuyo tuya tuyos tuyas vos usted",
    ),
    "fi": _persons(
        "minä mä mun" + _declined("minu", "n t a lla lle lta sta un ssa"),
        "sinä sä sun" + _declined("sinu", "n t a lla lle lta sta un ssa"),
    ),
    "fr": _persons(
        "je j' me m' moi mon ma mes -je -moi moi-même",
        "tu te t' toi ton? ta tes -tu -toi toi-même",
        "vous votre vos -vous vous-même",
    ),
    "hi": _persons("मैं मैंने मुझे मुझ मेरा मेरी मेरे", "तू तुम तुमने तुम्हें तुम्हारा तुम्हारी", "आप आपने आपको"),
    "hu": _persons(
        "én engem nekem velem tőlem hozzám nálam rólam rám értem? enyém magam",
        "te téged neked veled tőled hozzád nálad rólad rád érted? tiéd magad ön önt önnek önnel",
    ),
    "it": _persons("io me mi m' mio mia miei mie", "tu te ti t' tuo tua tuoi tue Lei"),
    "ja": _persons("私 わたし 僕 ぼく 俺 あたし", "あなた 君 きみ お前"),
    "ko": _persons("나 나는 내 내가 나를 저는 제가", "너 너는 네가 너를 당신 당신은"),
    "lt": _persons(
        "aš mane man mano manęs manimi", "tu tave tau tavo tavęs tavimi", "jūs jūsų jums jus"
    ),
    "nl": _persons("ik me mij mijn m'n mezelf mijzelf", "jij je jou jouw jezelf u uw"),
    "no": _persons("jeg eg meg min? mi mitt mine", "du deg din di ditt dine"),
    "pl": _persons(
        "ja mnie mi mną mój moi" + _declined("moj", "a e ego ej emu ą") + " moim moich moimi",
        "ty cię ciebie ci? tobie tobą twój twoi twoim twoich twoimi"
        + _declined("twoj", "a e ego ej emu ą"),
    ),
    "pt": _persons(
        "eu me mim comigo meu minha meus minhas", "tu te ti contigo teu tua teus tuas você"
    ),
    "ru": _persons(
        "я меня мне мной мною" + _declined("мо", _RUSSIAN),
        "ты тебя тебе тобой тобою" + _declined("тво", _RUSSIAN),
        "вы вас вам вами ваш" + _declined("ваш", "а е и его ей ему у им ем их ими"),
    ),
    "sv": _persons("jag mig min? mitt? mina", "du dig din ditt dina"),
    "tr": _persons(
        "ben beni bana benim bende benden benimle kendim",
        "sen seni sana senin sende senden seninle kendin",
        "siz sizi size sizin sizde sizden sizinle",
    ),
    "uk": _persons(
        "я мене мені мною мій" + _declined("мо", _UKRAINIAN),
        "ти тебе тобі тобою твій" + _declined("тво", _UKRAINIAN),
        "ви вас вам вами ваш ваша ваше ваші",
    ),
    "zh": _persons("我 我的 我自己", "你 您 你的 妳"),
}

PLURAL_MARKS = frozenset(
    """
    all both two three guys folks lot people deux trois tous toutes beide alle оба обе все двое
    oba všichni abu visi обоє всі ikiniz hepiniz
    """.split()  # noqa: SIM905
)
"""After a `you`, these show that it means several."""


def likeliest_language(forms: Collection[str]) -> str:
    """The language whose lists hold the most of these casefolded forms; English on a tie."""
    return max(PERSONS, key=lambda code: (sum(f in forms for f in PERSONS[code]), code == "en"))
