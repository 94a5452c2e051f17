# Polish. Model-written; docs/resolved-text.md explains the notation.
rules: declined
third: on ona ono oni one jego go niego jemu mu niemu nim jej niej ją nią je nie ich nich im nimi swój
  swoja swoje swoją swojego swojej swoim swoich swoimi
we: my nas nam nami wy was wam wami nasz nasza nasze nasi naszego naszej naszych naszym naszą wasz
  wasza wasze
reflexives: się siebie sobie sobą swój swoja swoje swoją swojego swojej swoim swoich swoimi swego swej
other_pronouns: to ten ta kto co nikt nic ktoś coś tam tu który która które którzy którego której
  których któremu którym którą
demonstratives: ten ta to ci te tego tej tych temu tym tę tą
possessives: jego jej ich mój moja moje moi twój twoja twoje nasz nasza nasze nasi wasz wasza
quantifiers: każdy każda każde żaden żadna żadne wszyscy wszystkie obaj oboje obie oba wielu wiele
  kilku kilka niektórzy niektóre jakiś jakaś jakieś jaki jaka taki taka takie inny inna inni inne
  jeden jedna pewien pewna większość
  ani nie
numerals: dwa dwaj dwie dwóch dwoje trzy trzej trzech cztery pięć sześć siedem osiem dziesięć
prepositions: bez dla do ku między na nad o obok od po pod przed przez przy u w we według wobec z ze za
of: z
conjunctions: i oraz
subordinators: że żeby aby który która które którzy którego której których któremu którym którą gdzie
  gdy kiedy jeśli jak bo ponieważ a ale lub albo czy niż
copulas: jest są był była było byli były został została to
naming: jako nazywa
existentials: tam tu gdzie
verbs: jest są był była było byli były będzie będą ma mają może jestem jesteś
adverbs: nie nawet tylko też także również już jeszcze zawsze bardzo wczoraj dziś dzisiaj jutro potem
  wtedy teraz cześć
nouns:
  m: pan człowiek mężczyzna chłopiec ojciec tata dziadek syn brat mąż kolega przyjaciel lekarz
    nauczyciel prezydent premier minister dyrektor pies kot dom samochód rząd król kierowca sędzia
    artysta poeta
  f: pani kobieta dziewczyna dziewczynka matka mama babcia córka siostra żona koleżanka firma książka
    szkoła policja rodzina drużyna
  n: dziecko miasto auto okno państwo
  mp: ludzie rodzice przyjaciele bracia
  fp: dzieci kobiety
noun_endings: '\w{2}(?:ość|enie|anie|stwo|cja|ciel)'
names:
  m: jerzy antoni ignacy cezary kuba barnaba tom wojciech lech joachim
invariable: '\w+ly'
given_names: adam andrzej artur bartek dawid filip grzegorz jacek jakub jan janek janusz józef
  kacper kamil karol krzysztof łukasz maciej marcin marek mariusz mateusz michał paweł piotr piotrek
  rafał robert stanisław szymon tadeusz tomasz tomek wojtek zbigniew agata agnieszka ala aleksandra
  alicja ania anna barbara basia beata dorota elżbieta ewa gosia hanna iwona joanna julia karolina
  kasia katarzyna magda magdalena małgorzata maria marta monika natalia ola zofia zosia zuzanna
  nowak polska warszawa kraków
name_endings: '\w{3}(?:ski|cki|wicz|[oe]wska|ńska)'
endings:
  m nom: '(?<!.[eo]m)(?<![yi]m)(?<![ayi]ch)(?<!ów)(?<!ej)(?<!ść)(?<=[bcćdfghjklłmnńprsśtwxzźż])|[scz]ki'
  f nom: 'a|ść|yni'
  n nom: '(?<!eg)o|um|nie|cie'
  mp nom: 'owie|anie|[^śe]ci|[ae]ni|[^z]si|cy|rzy(?<!arzy)(?<!erzy)|[lz]e'
  fp nom: '(?<!m)i|y|(?<!ow)(?<!ci)(?<!ni)e'
  m gen: 'a'
  m dat: 'owi'
  m ins: '.em'
  f gen: '(?<!am)[iy]'
  f acc: 'ę'
  f ins: 'ą'
adjectives:
  m nom: 'y|[kgn]i|ten|mój|twój|nasz'
  f nom: '(?:[nwłrz]|[sc]k)a|ta|moja'
  n nom: '(?:[nwłrz]|ki)e|to|moje'
  mp nom: '(?:n|w|l|sc|dz)[iy]|ci|moi|nasi'
  fp nom: '(?:[nwłrz]|ki)e|te|moje'
  m gen: 'ego'
  m dat: 'emu'
  m ins: '[yi]m'
  f gen: 'ej'
  f acc: 'ą|tę'
  f ins: 'ą'
words:
  leads: drogi droga kochany kochana biedny biedna
  titles: prezydent premier minister dyrektor doktor profesor kanclerz prezes dr
  genitive: do od dla bez u obok według wobec
stays:
  - "@\\w+ (sam|sama|samo|sami|same|samego|obaj|oboje|obie|wszyscy|wszystkie|<numerals>|, któr\\w+)|(wszyscy|obaj|oboje|sam|sama|oto) @\\w+"
  - "@(on|ona) (lub|albo) (on|ona)|(on|ona) (lub|albo) @\\w+"
replaced:
  "@on": m nom
  "@ona": f nom
  "@ono": n nom
  "@oni": mp nom
  "@one": fp nom
  "<genitive> @niego": m gen
  "<genitive> @niej": f gen
  "@(niemu|jemu)": m dat
  "(z|nad|pod|przed|za) @nim": m ins
  "(na|przez|o|w) @nią": f acc
  "(z|nad|przed) @nią": f ins
joins:
  "z (?=[SZŚŹŻszśźż][^aąeęioóuyz]|[Ss]z[^aąeęioóuy])": "ze "
  "w (?=[WFwf][^aąeęioóuy])": "we "
subjects:
  proclitics: nie się go mu ją jej ich im mi ci
  auxiliaries: jest są był była było byli były będzie będą został została zostali jestem jesteś
    jesteśmy jesteście będę byłem byłam
  others: '\w+(?:ł[ea][mś]|śmy|ście|ę|sz|[aei]m|my|cie|ć|ąc|no|to)|jesteś'
  verbs:
    '\w+ł(?:by)?': m
    '\w+ła(?:by)?': f
    '\w+li(?:by)?': mp
    '\w+ły(?:by)?': fp
    '\w*ą': p
    '\w+[aeiy]|jest': m f
  stays:
    - "(<prepositions>|<verbs>) @\\S+|@(trzeba|można|należy|warto)"
    - "@(nie )?(pada|padał|grzmi|świta|wieje)"
