# Dutch. Model-written; docs/resolved-text.md explains the notation.
rules: dutch
third: "hij ie hem 'm zij ze haar d'r hen hun het 't zijn z'n diens zichzelf"
we: uwe wij we ons onze jullie
reflexives: zich zichzelf zelf
other_pronouns: men die dat dit deze wie wat er daar hier iemand niemand iets niets iedereen alles
  elkaar degene
articles: "de het 't"
demonstratives: deze die dit dat
possessives: "mijn m'n jouw je uw zijn z'n haar ons onze jullie hun"
indefinites: {een: de}
quantifiers: geen elk elke ieder iedere alle allen allebei beide beiden veel vele weinig enkele
  sommige enige meerdere zulke zo'n welk welke andere anderen meeste meer één
  niet
numerals: twee drie vier vijf zes zeven acht negen tien
prepositions: aan achter bij binnen boven buiten door in langs met na naar naast om onder op over per
  rond sinds te tegen tegenover tijdens tot tussen uit van vanaf volgens voor zonder
of: van
particles: van ter ten
conjunctions: en
subordinators: die dat wie wat waar waarin waarop waarvan waarmee of omdat als toen terwijl hoe
  wanneer maar want dan zodat nadat voordat
copulas: ben bent is zijn was waren wordt worden werd werden blijft bleef lijkt leek
naming: heet heette als genaamd
existentials: er daar hier waar
verbs: ben bent is was waren wordt worden werd werden heb hebt heeft hebben had hadden kan kunnen kon
  zal zullen zou moet moeten moest wil willen wilde zei
adverbs: niet nooit ook alleen zelfs al nog altijd vaak nu vandaag gisteren morgen heel erg zeer zo
  toch wel echt weer later daarna even hallo hoi
suffixes: "'s"
nouns:
  m: man jongen vader zoon broer oom vriend koning meneer heer opa
  f: vrouw moeder dochter zus tante vriendin koningin mevrouw dame oma
  m f: dokter arts leraar student president minister baas buurman hond kat auto fiets stad tafel
    stoel brief boom deur school winkel film trein politie regering groep familie keuken kamer wagen
    haven toren koffie thee melk wijn kaas soep suiker pizza pasta rijst chocolade muziek regen
    sneeuw liefde tijd sport slaap
  m f n: kind meisje paard
  n: huis boek land bedrijf dorp schip plan water geld team gebouw probleem raam brood bier vlees
    fruit zout ontbijt werk huiswerk voetbal goud hout papier
  p: mensen kinderen ouders mannen vrouwen jongens meisjes vrienden
noun_endings: '\w{3}(?:ingen|heid|heden|tie|ties|schap)'
names:
  m f n: kees hans frans lars niels jens mats thomas lucas bas tijs thijs mathijs klaas johannes
    loes els agnes ines marloes james charles
articled_names: vs eu navo vn
words:
  leads: beste lieve arme bedankt geachte vraag bel
  subjects: ik jij je hij zij ze wij we u men
  plural: zijn waren hebben hadden worden werden kunnen konden zullen zouden moeten moesten willen
    wilden gaan staan doen zien
  singular: is was heeft had wordt werd kan kon zal zou moet moest wil wilde mag zei kwam ging zag
    gaf vond nam bleef stond liep riep zat lag keek deed wist vroeg
  indefinite: paar beetje aantal ander andere zekere hoop heleboel
  degrees: heel erg zeer zo nog al niet
dummies:
  - "@het (<word> |, ){1,9}(dat|of|om|te|als|wie|die|hoe)"
  - "@het (regent|regende|sneeuwt|sneeuwde|waait|vriest|gaat|ging|lijkt|leek|blijkt|bleek|schijnt|spijt|lukt|lukte|duurt|duurde|zijn|waren)"
  - "(regent|regende|sneeuwt|gaat|ging|lijkt|leek|blijkt|bleek|spijt|lukt|lukte|duurt|duurde|zijn|waren|weet|wist) @het"
  - "@het (is|was|wordt|werd) (<adverbs> |te )*(laat|vroeg|donker|licht|tijd|<word> uur|(koud|warm) (buiten|vandaag|hier)|<determiners>|<capital>)"
  - "(is|was|wordt|werd) @het (<adverbs> |te )*(laat|vroeg|donker|licht|tijd|koud|warm|<determiners>|<capital>)"
  - "(heb|hebt|heeft|hebben|had|hadden) (<subjects> )?@het (<adverbs> )*(over|druk|koud|warm|moeilijk)|@het (<adverbs> )*eens"
stays:
  # `Zijn` is also a verb.
  - "¶ (wij|we|jullie|er|zij|ze|dat|dit) @zijn|@zijn (?!<degrees> )<function_words>"
  - "@\\w+ (beiden|allen|allebei|allemaal|<numerals>|tweeën)"
  - "@(hij|zij|hem|hen|haar) (, )?die"
  - "@(hij|zij|hem|haar|zijn) of (hij|zij|hem|haar)|(hij|zij|hem|zijn) of @(hij|zij|hem|haar)"
  - "@(zijn|z'n|haar|hun) (eigen|best|°majesteit)|(al|de|het) @(zijn|haar|hun)|(op|met) @(zijn|z'n) (\\w+st|allen|\\w+ën)"
  - "(geef|geeft|geven|gaf|gaven|(breng|bracht|stuur|schenk|schonk|bied|bood|leen|beloof)\\w*) (<subjects> )?@haar (?!<function_words> )<word>"
  - "@haar (?!<function_words> )<word> (geven|gegeven|brengen|gebracht|sturen|gestuurd|aangeboden|geleend|beloofd)"
replaced:
  "@(hij|hem)": m nom
  "@hen": p nom
  "(¶|<end>|en|maar|want) @het (<singular>|\\w+t|\\w+[dt]e)": n nom
  "(¶|<end>|en|maar|want) @(zij|ze) (<singular>|\\w+t|\\w+[dt]e)": f nom
  "(¶|<end>|en|maar|want) @(zij|ze) (<plural>|\\w+en)": p nom
  "<subordinators> @(zij|ze) ((?!<subordinators> |<conjunctions> )<word> )*(<plural>) (<word> )?(<end>|<subordinators>|<conjunctions>)": p nom
  "<subordinators> @(zij|ze) ((?!<subordinators> |<conjunctions> )<word> )*(<singular>) (<word> ){0,2}(<end>|<subordinators>|<conjunctions>)": f nom
  "<subordinators> @(zij|ze) ((?!<subordinators> |<conjunctions> )<word> )*(\\w+t|\\w+[dt]e) (<end>|<subordinators>|<conjunctions>)": f nom
  "<subordinators> @(zij|ze) ((?!<subordinators> |<conjunctions> )<word> )*\\w+en (<end>|<subordinators>|<conjunctions>)": p nom
  "(ik|jij|hij|wij|we) (<word> )?@ze": p nom
  "(<singular>|\\w+t|\\w+[dt]e) @(zij|ze)": f nom
  "(<plural>|\\w+en) @(zij|ze)": p nom
  "@(zijn|z'n) <word>": m n poss
  "¶ @haar <word>": f poss
  "@haar <noun_genders>": f poss
  "@haar": f nom poss
