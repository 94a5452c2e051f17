import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.text.offsets import from_text


def sentences(text, language):
    document = from_text(text, language=language)
    words = document.words
    return [
        text[words[s.start].offsets[0] : words[s.end - 1].offsets[1]] for s in document.sentences
    ]


def check(language, marked):
    """`|` marks the end of a sentence."""
    expected = [part.strip() for part in marked.split("|")]
    assert sentences(marked.replace("|", ""), language) == expected


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("pl", "Dr K. Wójcik śpi.| Prof. dr hab. inż. J. Nowak mieszka przy ul. Długiej.| On też."),
        ("pl", "Wczoraj A. Zielińska i gen. W. Anders wygrali.| Jej trener był dumny."),
        ("de", "Dr. med. H. Brandt kam.| Prof. Dr. rer. nat. Ott und Dipl.-Ing. Ö. Kaya nicht."),
        ("ru", "Акад. В. П. Громов открыл её.| Проф. А.С. Ильин и гр. Петрова пришли."),
        ("uk", "Проф. І. Франко живе на вул. Зеленій.| Він спить."),
        ("en", "J. R. R. Tolkien met Sgt. Bell, Lt. Col. Ray and Dr. He.| They sat."),
        ("en", "I met J. A. Smith, A. Le Pen and John F. Kennedy in St. Louis."),
        ("it", "La Sig.ra Rossi, il sig. Neri e l'avv. G. De Luca ridono.| Lui no."),
        ("nl", "Ik zag dhr. De Vries, mevr. Bos en ir. J. van Dam.| Hij lachte."),
        ("pt", "A Dra. Silva e o Eng. J. Costa saíram.| Ela riu."),
        ("es", "D. Pedro y la Sra. M. Ruiz vieron al Lic. Soto.| Él rió."),
        ("fr", "M. Dupont et J.-P. Sartre ont vu Me. Roy.| Il rit."),
        ("cs", "Přišel doc. MUDr. J. Č. Novák a p. Malý.| Ten spal."),
        ("hu", "Ott volt ifj. Kovács és dr. Sz. Nagy.| Ő nevetett."),
        ("lt", "Atėjo prof. V. Ž. Petraitis.| Jis tyli."),
        ("tr", "Yrd. Doç. Dr. M. Ş. Kaya geldi.| O güldü."),
        ("sv", "Vi såg prof. Å. Lind och t.ex. Eva.| Hon log."),
        ("hi", "डॉ. एस. एन. राय आए।| वे गए।"),
        (None, "Акад. В. Громов, Sig. Neri, dhr. Bos and Dr. med. H. Ott came.| They sat."),
        ("en", "dr. smith met j. doe.| he left."),
        ("en", "i met dr. smith.| tom left."),
        ("de", "Mag. iur. Eva Berg, Dipl.-Psych. Ott und Dipl.-Geogr. Roth kamen.| Uwe nicht."),
        ("no", "Vi så dr. philos. Kari Berg og dr. scient. Ola Lund.| Per lo."),
        ("cs", "Přišel Ing. arch. Jan Novák, MDDr. Král a akad. mal. Sýkora.| Petr spal."),
        ("es", "El Rvdo. P. García, la Mtra. Ruiz y el Ing. Agr. Soto comen.| Ana no."),
        ("pl", "Lek. med. Jan Nowak i lek. wet. Ewa Kot czytają Wł. Reymonta.| Anna śpi."),
        ("ru", "Ст. преп. Иванова и нар. арт. Петров пришли.| Маша спит."),
        ("lt", "Atėjo Dž. Bušas, Just. Marcinkevičius ir habil. dr. Jonaitis.| Ona miega."),
    ],
)
def test_no_sentence_ends_after_a_title_or_an_initial(language, marked):
    check(language, marked)


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "We need plan B.| He agreed.| So did I.| Tom takes vitamin C.| It helps."),
        ("en", "I met Jan.| Bob met Ed.| Max sat.| She said no.| Ann went to Mass.| Rain fell."),
        ("en", "Buy pens, ink etc.| Tom pays.| He left the U.S.| The U.S. Army stayed."),
        ("en", "See No. 5 and Fig. 2 of Jan. 3 at 5 p.m.| It is short, e.g. The End."),
        ("en", "She works at Acme Inc.| It is on Main St.| He waited...| Then he left."),
        ("en", "I use Node.js.| Tom likes ASP.NET.| Ann shops at Bol.com.| Bo does not."),
        ("no", "Jeg mistet billetten min.| Konduktøren ventet 5 min. på de to.| Ola lo."),
        ("no", "jeg solgte bilen min.| den var gammel."),
        ("da", "Han vaskede sig.| Ole så Jan.| Det ved man.| Ida lo."),
        ("sv", "Boken är min.| Eva såg Max.| Olle är ung.| Vi måste dra.| Bo log."),
        ("nl", "Hij kent me.| Piet wist dat.| Anna gaf een hand.| Jan lachte."),
        ("de", "Das ist Jan.| Max sagt es so.| Uwe ist 40.| Lars kam 2019.| Am 3. Mai ging er."),
        ("de", "Er kauft Brot usw.| Anna zahlt max. 5 Euro für sog. Brötchen."),
        ("ru", "Я помог им.| Маша спит.| Это мой кот.| Петя ушёл в 1990 г.| Он вернулся."),
        ("pt", "Ela tem um dom.| Rui quer ver.| Ana saiu."),
        ("it", "Non so come sta.| Marco ride."),
    ],
)
def test_words_that_look_like_abbreviations_end_a_sentence(language, marked):
    check(language, marked)


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("no", "Bilen min. Den er min.", "Bilen min . Den er min ."),
        ("no", "«Bilen er min.» sa hun", "« Bilen er min . » sa hun"),
        ("en", "So did I. Then K. Li left", "So did I . Then K. Li left"),
        ("it", "L'amico dell'avv. Neri", "L' amico dell' avv. Neri"),
    ],
)
def test_a_full_stop_belongs_only_to_an_abbreviation(language, text, forms):
    assert [word.form for word in from_text(text, language=language).words] == forms.split()


@pytest.mark.parametrize(
    "marked",
    [
        "hey|\nwhere are you|\ni saw tom|\nhe is late",
        "hey!|\nwhere are you|\nim late",
        "Tom is late again|\nHe missed the bus.",
        "Shopping|\nmilk|\neggs",
        "To do:|\n- call Tom|\n- thank him.|\n1. Pay the rent|\n2) rest",
        "Hi Tom,|\nThanks for the parcel, which came today and made\nAnna glad.|\nBest|\nIda",
        "The harbour|\nBoats come in at dawn, and the men who sail them go to\nbed at noon.",
        "Colour: dark red with some white|\nSize: large, or so it says on it|\nMade: here.",
    ],
)
def test_a_line_of_a_chat_or_a_list_ends_a_sentence(marked):
    check("en", marked)


PROSE = {
    "en": "When Anna Berg met Tom in New York, I was in Rome - a long way off. She told Dr. Lee of "
    "The Times one thing: the firm had 12 shops in 1990. Nobody in Paris or London believed her.",
    "de": "Der alte Mann kaufte seiner Tochter ein Haus mit Garten. Wenn Sie den Weg zum Bahnhof "
    "suchen, fragen Sie Frau Berg oder Herrn Ott. Beide kennen Stadt und Land seit Jahren.",
}


@given(st.sampled_from(sorted(PROSE)), st.integers(32, 120), st.booleans())
def test_wrapping_prose_does_not_change_its_sentences(language, width, is_small):
    text = PROSE[language].lower() if is_small else PROSE[language]
    wrapped = sentences(textwrap.fill(text, width), language)
    assert [s.replace("\n", " ") for s in wrapped] == sentences(text, language)
