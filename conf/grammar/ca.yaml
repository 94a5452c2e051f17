# Catalan. Model-written; docs/resolved-text.md explains the notation.
rules: romance
third: "ell ella ells elles el la l' els les li lo los 'l 'ls seu seva seus seves llur llurs"
we: "nosaltres vosaltres ens us 'ns nostre nostra nostres vostre vostra vostres vostès"
reflexives: "es se s' si"
other_pronouns: "que qui què on qual ho hi en n' això allò aquest aquesta algú ningú res tothom"
articles: "el la l' els les"
demonstratives: aquest aquesta aquests aquestes aquell aquella aquells aquelles
indefinites: {un: el, una: la, uns: els, unes: les}
quantifiers: cap cada tot tota tots totes algun alguna alguns algunes diversos diverses molts moltes
  molta pocs poques ambdós altre altra altres qualsevol tal quin quina quins quines majoria mateix més
  ni
numerals: dos dues tres quatre cinc sis set vuit nou deu
prepositions: "a amb cap contra de d' des durant en entre fins per segons sense sobre sota"
of: "de d'"
contractions: {al: a el, als: a els, del: de el, dels: de els, pel: per el, pels: per els}
particles: en
conjunctions: i
subordinators: que qui què on qual quals quan com si perquè però o ni mentre
copulas: sóc soc ets és som són era eren fou serà seria estat ser sigui sembla
naming: com diu anomenat
existentials: on aquí
verbs: és són era eren fou serà seria ha han he havia havien va van està estan estava té tenen pot es s'
adverbs: no mai també tampoc només ja encara sempre molt tan avui ahir demà ara després llavors hola
nouns:
  m: home noi nen pare fill germà marit oncle amic rei senyor president en
  f: dona noia nena mare filla germana esposa tia amiga reina senyora empresa escola
noun_endings: '\w{3}(?:ció|cions|tat|tats|ment|isme)'
genders:
  m: el un aquest aquell
  f: la una aquesta aquella
  m f: "l'"
  mp: els uns aquests aquells
  fp: les unes aquestes aquelles
words:
  leads: estimat estimada benvolgut benvolguda pobre pobra gràcies
  titles: en na
  indefinite: mica parell tal cert certa munt quants quantes sol sola
  unstressed: universitat història idea infermera institució
  relatives: que on
stays:
  - "@\\w+ (mateix|mateixa|mateixos|mateixes|sol|sola|sols|soles|<numerals>|tots|totes)|(tots|totes|entre|<numerals>) @(ells|elles)"
  - "@(ell|ella) o (ell|ella)|(ell|ella) o @(ell|ella)"
  - "(el|la|l'|els|les|-l[oa]|'ls?) (<word> ){0,3}a @\\w+"
replaced:
  "<prepositions> @ell": m obj
  "<prepositions> @ella": f obj
  "<prepositions> @ells": mp obj
  "<prepositions> @elles": fp obj
  "@ell": m nom
  "@ella": f nom
  "@ells": mp nom
  "@elles": fp nom
joins:
  "(?:de|d') el(s?) ": "del\\1 "
  "a el(s?) ": "al\\1 "
  "per el(s?) ": "pel\\1 "
  "(?:de|d') (?=[Hh]?[IUiu][aeiou]|H)": null
  "(?:de|d') (?=h?[AEIOUÀÈÉÍÒÓÚaeiouàèéíòóú])": "d'"
  "d' ": "de "
subjects:
  proclitics: "no ja mai també tampoc em et es se ens us el la els les li ho hi en m' t' s' l' n'"
  auxiliaries: ha han havia havien haurà hauria va van és són era eren serà està estan estava estaven
    he has hem heu vaig vas vam vau sóc soc ets som sou estic
  others: '\w+(?:em|im|eu(?<!veu)(?<!creu)(?<!deu)|o|é(?<!té)(?<!vé)|c|ig|es)|he|has|hem|heu|vas|vam|vau|ets|som|sou'
  verbs:
    '\w+(?:en|an)|són': p
    '\w+(?:a|à|eix|é)|és|pot|vol|diu|viu|creu|veu|deu|sap|surt|fou|ve': m f
  stays:
    - "(què|quin|quina|on|com|quant\\w*|<prepositions>|<verbs>) @\\S+|@hi"
    - "@(no )?(és|era|serà) (<adverbs> |massa )*(tard|d' hora|hora|veritat|que|<word> (que|\\w+[aei]r))|@(fa|feia) (<adverbs> )*(fred|calor|sol)|@(no )?(m'|t'|li|ens|us|els) agrad\\w+"
