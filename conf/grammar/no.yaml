# Norwegian, Bokmål and Nynorsk. Model-written; docs/resolved-text.md explains the notation.
rules: norwegian
third: han hun ho den det de dei ham henne dem hans hennes hennar dens dets deres deira sin si sitt sine
we: vi me oss dere dykk vår vårt våre dykkar
reflexives: seg selv sjølv sin si sitt sine
other_pronouns: dette denne disse desse som man hvem kven hva kva noen nokon noe noko ingenting der her
  hverandre kvarandre
articles: den det de dei
demonstratives: denne dette disse desse
possessives: min mi mitt mine din di ditt dine hans hennes hennar vår vårt våre deres deira
indefinites: {en: en, ein: en, ei: a, et: et, eit: et}  # with the ending that takes their place
quantifiers: ingen hver hvert kvar kvart alle alt begge mange mye mykje få flere fleire noen nokre
  enkelte slike slik hvilken hvilket hvilke andre annen annan fleste mer meir
  ikke ikkje
numerals: to tre fire fem seks sju syv åtte ni ti
prepositions: av bak blant etter for fra frå før gjennom hos hjå i innen med mellom mot om over på
  rundt til under uten utan ved ifølge
of: av
conjunctions: og
subordinators: som at om hvis dersom fordi når da då hvor der men eller enn mens medan å
copulas: er var være vere vært vore blir vert ble blei vart bli
naming: heter heiter het som kalt
existentials: der her hvor
verbs: er var være vere vært blir vert ble blei vart har hadde kan kunne skal skulle vil ville må måtte
  sa sier seier
adverbs: ikke ikkje aldri også òg bare berre allerede alltid ofte nå no så veldig svært ganske helt
  heilt jo nok vel likevel fortsatt heller igjen kanskje hei
suffixes: "'s"
nouns:
  m f: mann kvinne gutt gut jente far mor bror søster syster sønn son datter dotter kone venn lege
    lærer president statsminister hund katt bil sykkel bok by regjering kommune dør nøkkel billett
    skole skule båt film konduktør sjef nabo kaffe te melk mjølk vin ost suppe pizza pasta ris
    sjokolade mat fisk musikk snø frokost middag fotball søvn
  n: hus barn land selskap parti lag tog bord brev politi firma vann vatn brød øl kjøtt sukker salt
    regn arbeid gull papir
  p: barna folk foreldrene foreldra
noun_endings: '\w{3}(?:ingen|inga|heten|sjonen|skapet|ene|ane|eren|aren)'
names:
  m f n: hans lars jens nils mats mads anders jonas thomas tomas andreas mathias tobias lukas elias
    johannes agnes truls
genders:
  m f: en ein ei den denne min mi din di
  n: et eit det dette mitt ditt vårt
  p: de dei disse desse mine dine våre
words:
  leads: kjære stakkars takk spør ring
  attributes: min mi mitt mine din di ditt dine hans hennes hennar vår vårt våre deres deira
  subjects: jeg eg du han hun ho vi me dere de dei man har hadde
  kin: far mor bror søster syster
  indefinite: del rekke rekkje par slags annen annan slik
  relatives: som
dummies:
  - "@det (<word> |, ){0,8}(at|å|som|om|hvis|når)"
  - "@det (regner|regnet|regnar|snør|snødde|blåser|finnes|finst|fantes|gjelder|gjeld|går|gikk|gjekk|skjer|skjedde|hender|kommer|kjem|kom|står|sto|stod|ligger|ligg|sitter|satt|betyr|virker|viser|ser|handler|handlar|\\w+es)"
  - "@det <word> (<adverbs> )*(<determiners>|<quantifiers>|<numerals>|<pronouns>|<capital>|\\d\\S*|<prepositions>|sent|seint|tidlig|mørkt|tid|\\w+(en|er|ar|et)|(kaldt|varmt) (ute|i dag|her))"
stays:
  - "@(han|hun|ho|ham|henne|den|det|de|dei|dem) (begge|alle|<numerals>|som|andre|der|her)"
  - "(¶|<prepositions>) @(han|hun|ho) <capital>"
  - "@(han|hun|ho|ham|henne) eller (han|hun|ho|ham|henne)|(han|hun|ho|ham|henne) eller @\\w+"
  - "@(hans|hennes|hennar|deres|deira) (egen|eget|egne|eigen|eige|eigne|°majestet)"
  # An object pronoun comes before such an adverb, and a noun after it.
  - "(?<!¶ )(?!<subordinators> )<word> @(ham|henne|dem|den|han|ho|dei) <adverbs>"
  - "@(den|det|de|dei) (gamle|nye|store|lille|vesle|små|unge|gode|første|siste|neste|samme|beste|fleste)"
replaced:
  "@(han|ham)": m nom
  "@(hun|ho|henne)": f nom
  "@den": m f nom
  "(¶|<end>|og|men) @det (er|var|har|hadde|ble|blei|vart|blir)": n nom
  "@(de|dei|dem)": p nom
  "@hans": m poss
  "@(hennes|hennar)": f poss
  "@(deres|deira)": p poss
