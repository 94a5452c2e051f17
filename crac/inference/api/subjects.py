"""Where in its clause a dropped subject can be spelt out, judged from the words alone."""

from collections.abc import Sequence
from dataclasses import dataclass

_FARTHEST_AUXILIARY = 4


@dataclass(frozen=True, slots=True)
class WordOrder:
    proclitics: frozenset[str] = frozenset()
    """Clitics and particles that stand before the verb, and so come after its subject."""
    auxiliaries: frozenset[str] = frozenset()
    """Third-person auxiliaries and copulas. The word that a zero depends on may follow one."""
    enclitics: frozenset[str] = frozenset()
    """Clitics that keep the second place in a clause, and so come before the subject."""
    conjunctions: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    """They lose their capital inside a sentence. Other languages have them in GRAMMARS."""
    prepositions: frozenset[str] = frozenset()
    """Some treebanks count a preposition as part of a mention, and a subject cannot have one."""
    other_persons: frozenset[str] = frozenset()
    """Forms that show a clause to be in the first or second person."""
    other_endings: frozenset[str] = frozenset()
    """Endings of verbs that show the same."""

    def place(self, forms: Sequence[str], verb: int) -> int | None:
        """The word that the subject of `verb` goes before, or None if no name can be its subject.

        `forms` are those of its sentence, casefolded.
        """
        first = verb
        for word in reversed(range(max(verb - _FARTHEST_AUXILIARY, 0), verb)):
            if not forms[word][:1].isalnum() or forms[word] in self.conjunctions:
                break
            if forms[word] in self.auxiliaries or forms[word] in self.other_persons:
                first = word
        while first and forms[first - 1] in self.proclitics:
            first -= 1
        after = verb + 1
        while after < len(forms) and forms[after] in self.enclitics | self.other_persons:
            after += 1
        if self.other_persons.intersection(forms[first:after]):
            return None
        if forms[verb].endswith(tuple(self.other_endings)):
            return None
        return after if self.enclitics and after > verb + 1 else first


def _order(**lists: str) -> WordOrder:
    return WordOrder(**{name: frozenset(words.split()) for name, words in lists.items()})


_WORD_ORDERS = {
    "ca": _order(
        proclitics="no ja mai també em et es ens us el la els les li ho hi en m' t' s' l' n'",
        auxiliaries="ha han havia havien va van és són era eren està estan estava estaven",
        conjunctions="que i o però si quan perquè com",
        prepositions="a de amb en per",
        other_persons="he has hem heu vaig vas vam vau sóc soc ets som sou estic",
    ),
    "cs": _order(
        auxiliaries="je jsou byl byla bylo byli byly bude budou není nebyl nebyla",
        enclitics="by se si mi ti mu jí nám vám jim mě tě ho ji to",
        conjunctions="že a ale když protože aby nebo",
        prepositions="k ke na o od po pro s se u v ve z ze za do",
        other_persons="jsem jsi jsme jste bych bys bychom byste budu budeš budeme budete",
        other_endings="ám áš áme áte íš íme íte eš eme ete uji uju",
    ),
    "es": _order(
        proclitics="no ya nunca también me te se nos os le les lo la los las",
        auxiliaries="ha han había habían es son era eran fue fueron está están estaba estaban",
        conjunctions="que y e o pero si cuando porque como aunque",
        prepositions="a de con en por para",
        other_persons="he has hemos habéis soy eres somos sois estoy estás estamos tengo voy",
        other_endings="mos áis éis aste iste é í",
    ),
    "hu": _order(proclitics="nem ne sem", other_endings="tam tem unk ünk tunk tünk"),
    "it": _order(
        proclitics="non mi ti si ci vi lo la li le gli ne l' me te se ce",
        auxiliaries="ha hanno aveva avevano è sono era erano fu sta stava",
        conjunctions="che e o ma se quando perché",
        prepositions="a di da con in per",
        articles="il lo la i gli le l' un uno una",
        other_persons="ho hai abbiamo avete sei siamo siete sto",
        other_endings="iamo",
    ),
    "pl": _order(
        proclitics="nie",
        auxiliaries="jest są był była było byli były będzie będą",
        conjunctions="że i a ale gdy bo kiedy",
        prepositions="do na o od po u w z za dla",
        other_persons="jestem jesteś jesteśmy jesteście będę",
        other_endings="łem łam łeś łaś śmy ście ę sz",
    ),
    "pt": _order(
        proclitics="não já nunca também me te se nos lhe lhes o a os as",
        auxiliaries="tem têm tinha tinham é são era eram foi foram está estão estava estavam",
        conjunctions="que e ou mas quando porque",
        prepositions="de com em por para",
        articles="o a os as um uma",
        other_persons="tenho temos sou és somos estou estamos",
        other_endings="mos ei",
    ),
    "tr": _order(other_endings="dım dim dum düm tım tim tum tüm yorum yorsun yoruz"),
}


def word_order(language: str | None) -> WordOrder:
    """In any other language, the subject goes straight before its verb."""
    return _WORD_ORDERS.get(language or "", WordOrder())
