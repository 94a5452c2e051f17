"""Each language's pronouns, for replacing them in a text and for sorting errors in a report."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Grammar:
    personal: frozenset[str]
    """Those that a name can stand in for."""
    possessive: frozenset[str]
    """Only for languages in which a suffix makes the same possessive of a name."""
    determiners: frozenset[str]
    """Words that lose their capital when a phrase moves away from the start of a sentence."""
    others: frozenset[str]
    """The first and second persons, reflexives, relatives, and clitics such as French `le`."""

    @property
    def pronouns(self) -> frozenset[str]:
        return self.personal | self.possessive | self.others


def _grammar(
    personal: str, possessive: str = "", determiners: str = "", others: str = ""
) -> Grammar:
    return Grammar(*(frozenset(s.split()) for s in (personal, possessive, determiners, others)))


def _declined(stems: str) -> str:
    endings = ("", "e", "em", "en", "er", "es")
    return " ".join(stem + ending for stem in stems.split() for ending in endings)


GRAMMARS = {
    "ca": _grammar(
        personal="ell ella ells elles",
        determiners="el la els les l' un una aquest aquesta aquests aquestes",
        others="jo tu nosaltres vosaltres vostè li ho que qui em et es seu seva seus seves",
    ),
    "cs": _grammar(
        personal="on ona ono oni ony",
        determiners="ten ta to tento tato toto",
        others="já ty my vy se si mě mi mu ho jí ji nás nám vás jim je jich jeho její jejich "
        "svůj své svou svého to ten který která které kteří",
    ),
    "de": _grammar(
        personal="er sie es ihn ihm ihr ihnen",
        possessive=_declined("sein ihr"),
        determiners="der die das dem den des "
        + _declined("ein kein mein dein sein ihr unser dies jen"),
        others="ich mich mir du dich dir wir uns euch sich man dessen deren denen der die das "
        "den dem dies diese dieser dieses mein meine meinem meinen meiner meines dein "
        "deine deinem deinen deiner deines unser unsere unserem unseren unserer unseres "
        "euer eure eurem euren eurer",
    ),
    "en": _grammar(
        personal="he she it they him her them",
        possessive="his her hers its their theirs",
        determiners="the a an this that these those my your his her its our their some every each",
        others="i me mine myself you yours yourself we us ours ourselves himself herself itself "
        "themselves who whom whose which my your our this that these those thou thee thy",
    ),
    "es": _grammar(
        personal="él ella ellos ellas",
        determiners="el la los las un una unos unas este esta estos estas su sus mi mis",
        others="yo tú nosotros vosotros usted me te se le les lo nos que quien ello la los las "
        "mi su sus esto eso",
    ),
    "fr": _grammar(
        personal="il elle ils elles eux",
        determiners="le la les l' un une des ce cet cette ces mon ma mes son sa ses leur leurs",
        others="je j' tu nous vous me te se moi toi lui on qui que m' t' s' le la l' les leur "
        "leurs y en mon ma mes son sa ses notre votre qu' dont ce c' cela ça",
    ),
    "hu": _grammar(
        personal="ő ők",
        determiners="a az egy ez",
        others="én te mi ti ön maga aki ami őt őket neki nekik vele magát az ez azt ezt amely akik",
    ),
    "lt": _grammar(
        personal="jis ji jie",
        determiners="šis ši tas ta",
        others="aš tu mes jūs savo jos jo jų jam jai jį ją juos jiems tai kuris kuri kurie",
    ),
    "no": _grammar(
        personal="han hun ho den det de dei ham henne dem",
        determiners="en ei et ein eit denne dette disse desse",
        others="jeg eg meg du deg vi me oss dere seg sin sitt sine hans hennes hennar deres "
        "deira min mitt vår dette",
    ),
    "pl": _grammar(
        personal="on ona ono oni one",
        determiners="ten ta to ci te",
        others="ja ty my wy się jego jej ich mnie mi go mu ją im nas nam nim niej nich swój "
        "swoje swoją to który która które którzy",
    ),
    "ru": _grammar(
        personal="он она оно они",
        determiners="этот эта это эти",
        others="я ты мы вы себя его её ее их меня мне него ему нему им ним нем нее ей ней нас "
        "нам вас вам них ими себе свой своя свою свои своей своего своих это который "
        "которая которое которые",
    ),
    "tr": _grammar(
        personal="o onlar",
        determiners="bu şu bir",
        others="ben sen biz siz kendi beni bana benim onu ona onun bizi bize bizim onları "
        "onların kendisi bu bunu",
    ),
}
