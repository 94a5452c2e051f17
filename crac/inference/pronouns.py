"""The pronouns that a name can stand in for, by language.

Left out are the first and second persons, reflexives, relatives, and clitics such as French `le`,
whose place in the sentence a noun phrase cannot take.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Grammar:
    personal: frozenset[str]
    possessive: frozenset[str]
    """Only for languages in which a suffix makes the same possessive of a name."""
    determiners: frozenset[str]
    """Words that lose their capital when a phrase moves away from the start of a sentence."""
    others: frozenset[str]
    """Pronouns that stay as they are, and that never stand in for another."""


def _grammar(
    personal: str, possessive: str = "", determiners: str = "", others: str = ""
) -> Grammar:
    return Grammar(*(frozenset(s.split()) for s in (personal, possessive, determiners, others)))


def _declined(stems: str) -> str:
    endings = ("", "e", "em", "en", "er", "es")
    return " ".join(stem + ending for stem in stems.split() for ending in endings)


GRAMMARS = {
    "ca": _grammar(
        "ell ella ells elles",
        determiners="el la els les l' un una aquest aquesta aquests aquestes",
        others="jo tu nosaltres vosaltres vostè li ho que qui",
    ),
    "cs": _grammar(
        "on ona ono oni ony", determiners="ten ta to tento tato toto", others="já ty my vy se si"
    ),
    "de": _grammar(
        "er sie es ihn ihm ihr ihnen",
        _declined("sein ihr"),
        "der die das dem den des " + _declined("ein kein mein dein sein ihr unser dies jen"),
        "ich mich mir du dich dir wir uns euch sich man dessen deren denen",
    ),
    "en": _grammar(
        "he she it they him her them",
        "his her hers its their theirs",
        "the a an this that these those my your his her its our their some every each",
        "i me mine myself you yours yourself we us ours ourselves himself herself itself "
        "themselves who whom whose which",
    ),
    "es": _grammar(
        "él ella ellos ellas",
        determiners="el la los las un una unos unas este esta estos estas su sus mi mis",
        others="yo tú nosotros vosotros usted me te se le les lo nos que quien",
    ),
    "fr": _grammar(
        "il elle ils elles eux",
        determiners="le la les l' un une des ce cet cette ces mon ma mes son sa ses leur leurs",
        others="je j' tu nous vous me te se moi toi lui on qui que",
    ),
    "hu": _grammar("ő ők", determiners="a az egy ez", others="én te mi ti ön maga aki ami"),
    "lt": _grammar("jis ji jie", determiners="šis ši tas ta", others="aš tu mes jūs savo"),
    "no": _grammar(
        "han hun ho den det de dei ham henne dem",
        determiners="en ei et ein eit denne dette disse desse",
        others="jeg eg meg du deg vi me oss dere seg sin sitt sine hans hennes hennar deres deira",
    ),
    "pl": _grammar(
        "on ona ono oni one", determiners="ten ta to ci te", others="ja ty my wy się jego jej ich"
    ),
    "ru": _grammar(
        "он она оно они", determiners="этот эта это эти", others="я ты мы вы себя его её ее их"
    ),
    "tr": _grammar("o onlar", determiners="bu şu bir", others="ben sen biz siz kendi"),
}
