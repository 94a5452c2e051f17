"""The five categories of a pair of mentions (Otmazgin et al., 2023), from the words alone."""

from crac.corpus.document import Document, Mention

CATEGORIES = ("PRON-PRON", "ENT-PRON", "MATCH", "CONTAINS", "OTHER")

_FUNCTION_TAGS = {"DET", "ADP", "PUNCT", "CCONJ", "SCONJ", "PART"}

# For files without UPOS. One list serves every language, since a pronoun of one is rarely a whole
# mention in another.
_PRONOUNS = {
    "ca": "jo tu ell ella ells elles nosaltres vosaltres em et es li ho seu seva seus seves qui",
    "cs": "já ty on ona ono my vy oni mě mi mu ho jí ji nás nám vás jim je jich jeho její jejich "
    "svůj své svou svého se si to ten který která které kteří",
    "de": "ich du er sie es wir ihr mich mir dich dir ihn ihm uns euch ihnen sich der die das den "
    "dem denen dessen deren dies diese dieser dieses mein meine meinem meinen meiner meines "
    "dein deine deinem deinen deiner deines sein seine seinem seinen seiner seines ihre ihrem "
    "ihren ihrer ihres unser unsere unserem unseren unserer unseres euer eure eurem euren eurer",
    "en": "i you he she it we they me him her us them my your his its our their mine yours hers "
    "ours theirs myself yourself himself herself itself ourselves themselves this that these "
    "those who whom whose which thou thee thy",
    "es": "yo tú él ella ello ellos ellas nosotros usted me te se nos le les lo la los las mi "
    "su sus que quien esto eso",
    "fr": "je j' tu il elle on nous vous ils elles me m' te t' se s' le la l' les lui leur leurs "
    "eux moi toi y en mon ma mes son sa ses notre votre qui que qu' dont ce c' cela ça",
    "hu": "én te ő mi ti ők őt őket neki nekik vele maga magát az ez azt ezt aki ami amely akik",
    "lt": "aš tu jis ji mes jūs jie jos jo jų jam jai jį ją juos jiems savo tai kuris kuri kurie",
    "no": "jeg eg du han hun ho den det vi me dere de dei meg deg ham henne oss dem seg sin sitt "
    "sine hans hennes hennar deres deira min mitt vår dette",
    "pl": "ja ty on ona ono my wy oni one mnie mi go mu jej ją jego ich im nas nam nim niej nich "
    "swój swoje swoją to który która które którzy",
    "ru": "я ты он она оно мы вы они меня мне его него ему нему им ним нем её ее нее ей ней нас "
    "нам вас вам их них ими себя себе свой своя свою свои своей своего своих это который "
    "которая которое которые",
    "tr": "ben sen o biz siz onlar beni bana benim onu ona onun bizi bize bizim onları onların "
    "kendi kendisi bu bunu",
}
_PRONOUN_FORMS = frozenset(" ".join(_PRONOUNS.values()).split())


def pair_category(document: Document, a: Mention, b: Mention) -> str:
    pronouns = _is_pronoun(document, a) + _is_pronoun(document, b)
    if pronouns:
        return "PRON-PRON" if pronouns == 2 else "ENT-PRON"
    words_a, words_b = _content(document, a), _content(document, b)
    if words_a == words_b:
        return "MATCH"
    return "CONTAINS" if words_a <= words_b or words_b <= words_a else "OTHER"


def _is_pronoun(document: Document, mention: Mention) -> bool:
    """A zero, or a single word that is a pronoun or a (possessive) determiner."""
    if len(mention.words) > 1:
        return False
    word = document.words[mention.head]
    if word.is_empty:
        return True
    return word.upos in ("PRON", "DET") if word.upos else word.form.lower() in _PRONOUN_FORMS


def _content(document: Document, mention: Mention) -> set[str]:
    words = [document.words[number] for number in mention.words]
    content = [word for word in words if word.upos not in _FUNCTION_TAGS]
    return {word.form.casefold() for word in content or words}
