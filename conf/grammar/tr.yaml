# Turkish. Model-written; docs/resolved-text.md explains the notation.
rules: declined
third: o onu ona onun onda ondan onunla onlar onları onlara onların onlarda onlardan onlarla kendisi
  kendisini kendisine kendisinin kendileri
we: biz bizi bize bizim bizde bizden bizimle
reflexives: kendi kendini kendine
other_pronouns: bu bunu buna bunun bunlar şu kim ne kimse biri birisi herkes orada burada
demonstratives: bu şu o
possessives: benim senin onun bizim sizin onların
indefinites: {bir: ""}
quantifiers: her hiçbir hiç bütün tüm bazı birçok birkaç çoğu hangi böyle öyle başka diğer herhangi
numerals: iki üç dört beş altı yedi sekiz dokuz
conjunctions: ve
subordinators: ki çünkü ama fakat ancak veya eğer
verbs: var yok değil idi oldu
adverbs: da de bile sadece yalnız çok dün bugün yarın sonra şimdi artık merhaba
suffixes: "'[a-zçğıöşü]+"
nouns:
  m f n: adam kadın çocuk kız oğlan anne baba kardeş arkadaş doktor öğretmen öğrenci başkan bakan köpek
    kedi şirket hükümet araba ev kitap polis
noun_endings: '\w{2}(?:l[ae]r|l[ıiuü]k)'
names:
  m f n: ayşe fatma emine hatice leyla selma sema esra merve ebru arzu banu aslı ali mustafa emre musa
    hasan osman hüseyin hakan orhan kaan can kenan erdoğan kerem ibrahim selim adem özlem meryem
    ankara türkiye
given_names: ahmet mehmet murat burak cem mert ömer yusuf ismail halil kemal serkan volkan tolga
  kadir fatih onur okan eren arda efe zeynep elif ece selin pınar gül aylin ayla derya dilek nur
  sevgi şule tuğba yasemin zehra büşra irem defne istanbul izmir
name_endings: '\w{2}oğlu'
endings:
  m f n nom: '(?<!l[ae]r)(?<=[bcçdfgğhjklprsştvyz])'
  p nom: 'l[ae]r'
words:
  leads: sevgili zavallı
  nouns: zaman gün an kadar yüzden sırada halde nedenle gece yıl sabah akşam anda
stays:
  # The clitics `da` and `mı` would have to follow the name's vowels.
  - "@\\w+ (da|de|m[ıiuü](y[dmıiuü]\\w*|d[ıiuü]r)?|ki|kendisi|<nouns>)"
  # `O` is also `that`.
  - "@o <noun_genders> <word>"
replaced:
  "@o": m f n nom
  "@onlar": p nom
  # These postpositions take a pronoun's genitive, and a noun's nominative.
  "@onun (için|gibi|kadar|ile)": m f n nom
subjects:
  opens_clause: true
  others: '\w+(?:[dt][ıiuü][mnk]|[dt][ıiuü]n[ıiuü]z|[ıiuü][mz]|s[ıiuü]n|s[ıiuü]n[ıiuü]z|m[ae]k)'
  verbs:
    '\w+(?:[dt][ıiuü]|yor|m[ıiuü]ş|c[ae]k)l[ae]r': p
    '\w+(?:[dt][ıiuü]|yor|m[ıiuü]ş|c[ae]k|[dt][ıiuü]r)': m f n
  stays:
    - "(?<!¶ )@\\S+"
