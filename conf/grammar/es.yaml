# Spanish. Model-written; docs/resolved-text.md explains the notation.
rules: romance
third: él ella ellos ellas lo la los las le les su sus suyo suya suyos suyas éste ésta éstos éstas
we: nosotros nosotras nos nuestro nuestra nuestros nuestras vosotros vosotras os vuestro vuestra
  vuestros vuestras ustedes
reflexives: se sí consigo
other_pronouns: que quien quienes cual cuyo cuya cuyos cuyas donde ello esto eso aquello este esta
  estos estas ese esa alguien nadie algo nada uno qué quién
articles: el la los las
demonstratives: este esta estos estas ese esa esos esas aquel aquella aquellos aquellas
possessives: mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras
indefinites: {un: el, una: la, unos: los, unas: las}
quantifiers: ningún ninguna ninguno cada todo toda todos todas algún alguna alguno algunos algunas
  varios varias muchos muchas mucho mucha pocos pocas ambos ambas otro otra otros otras cualquier tal
  tales qué cuál cuántos mayoría mismo misma uno más
  ni
numerals: dos tres cuatro cinco seis siete ocho nueve diez
prepositions: a ante bajo con contra de desde durante en entre hacia hasta para por según sin sobre tras
of: de
contractions: {al: a el, del: de el}
conjunctions: y e
subordinators: que quien quienes cual cuales cuyo cuya cuyos cuyas donde cuando como si porque aunque
  pero o u ni mientras
copulas: soy eres es somos son era eran fue fueron será sería sido ser sea parece
naming: como llama llamo llamado llamada
existentials: dónde aquí érase
verbs: soy es son era eran fue fueron será sería ha han he había habían hay está están estaba estaban
  tiene tienen puede se
adverbs: no nunca también tampoco sólo incluso ya aún todavía siempre muy tan hoy ayer mañana ahora
  luego después entonces además hola
nouns:
  m: hombre chico niño padre hijo hermano marido tío amigo rey señor don sr. presidente
  f: mujer chica niña madre hija hermana esposa tía amiga reina señora doña sra. empresa
noun_endings: '\w{3}(?:ción|ciones|dad|dades|miento|ismo)'
articled_names: ue onu otan psoe pp
genders:
  m: el un este ese aquel nuestro vuestro
  f: la una esta esa aquella nuestra vuestra
  m f: mi tu su
  mp: los unos estos esos aquellos nuestros vuestros
  fp: las unas estas esas aquellas nuestras vuestras
  p: mis tus sus
words:
  leads: querido querida estimado estimada pobre gracias
  titles: don doña
  indefinite: poco par tal cierto cierta montón cuantos cuantas solo sola
  unstressed: amiga abuela abogada actriz alumna artista autora asociación agencia habitación anciana
  relatives: que cuyo cuya donde
stays:
  - "@\\w+ (mismo|misma|mismos|mismas|solo|sola|solos|solas|<numerals>|todos|todas)|(todos|todas|entre|<numerals>) @(ellos|ellas)"
  - "@(él|ella) o (él|ella)|(él|ella) o @(él|ella)"
  # With a name, only a dative clitic may double the object.
  - "(lo|los|las|la|\\w+[aei]rl[oa]s?|\\w+ndol[oa]s?) (<word> ){0,3}a @\\w+"
replaced:
  "<prepositions> @él": m obj
  "<prepositions> @ella": f obj
  "<prepositions> @ellos": mp obj
  "<prepositions> @ellas": fp obj
  "@él": m nom
  "@ella": f nom
  "@ellos": mp nom
  "@ellas": fp nom
joins:
  "de el ": "del "
  "a el ": "al "
  "y (?=(?:[IÍií]|[Hh][ií])[^aeo])": "e "
  "o (?=[OÓoó]|[Hh]o)": "u "
  "e (?![IÍií]|[Hh][ií])": "y "
subjects:
  proclitics: no ya nunca también tampoco me te se nos os le les lo la los las
  auxiliaries: ha han había habían habrá habría es son era eran fue fueron será sería está están estaba
    estaban estuvo he has hemos habéis soy eres somos sois estoy estás estamos fui
  others: '\w*(?:mos|áis|éis|ste|é|í|oy)|he|has|eres|sois|fui|(?!\w*(?:dijo|hizo|tuvo|puso|vino|pudo|quiso|dujo|trajo|supo)$|dio$|vio$)\w+o|(?!es$)[^\Wkw]+s|\w*(?:[aeií]r|ndo)(?:se|me|te|l[ae]){0,2}'
  verbs:
    '\w+(?:an|en|on|án)|han|van|son': p
    '\w+[aeoóás]': m f
  stays:
    - "(qué|quién|cuál|cómo|dónde|cuándo|cuánt\\w+) (<word> )?@\\S+|(<prepositions>|al|<verbs>) @\\S+"
    - "@(hay|hubo|hace|llueve)|@se (trata|puede|debe)"
    - "@(no )?(me|te|le|les|nos|os) (gust|encant|duel|dol|interes|import|apetec|falt|molest|parec)\\w+|@(di|haz|da|pon|ten)(me|nos)\\w*"
    - "@(no )?(es|era|fue|será) (<adverbs> )*(tarde|temprano|hora|verdad|que|la una|de (noche|día)|<word> (que|\\w+[aei]r))"
