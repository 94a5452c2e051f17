# French. Model-written; docs/resolved-text.md explains the notation.
rules: romance
third: "il elle ils elles eux lui le la l' les leur leurs son sa ses y en lui-même elle-même eux-mêmes
  elles-mêmes celui-ci celle-ci ceux-ci celles-ci"
we: nous notre nos
reflexives: "se s' soi lui-même elle-même eux-mêmes elles-mêmes"
other_pronouns: "on qui que qu' quoi dont où ce c' cela ça ceci celui celle ceux celles lequel
  laquelle lesquels lesquelles personne rien quelqu'un chacun chacune"
articles: "le la l' les"
demonstratives: ce cet cette ces
possessives: mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs
indefinites: {un: le, une: la}
quantifiers: aucun aucune nul nulle chaque tout toute tous toutes plusieurs quelque quelques certains
  certaines beaucoup peu tel telle tels telles quel quelle quels quelles autre autres plupart même
  pas
numerals: deux trois quatre cinq six sept huit neuf dix
prepositions: "à après avant avec chez contre dans de d' depuis derrière devant en entre envers malgré
  par parmi pendant pour sans selon sous sur vers"
of: "de d'"
contractions: {au: à le, aux: à les, du: de le, des: de les}
particles: de
conjunctions: et
subordinators: "qui que qu' dont où lequel laquelle lesquels lesquelles si quand lorsque lorsqu'
  puisque puisqu' comme mais ou car ni"
copulas: suis es est sommes êtes sont était étaient étais fut sera serait été être devient devenu
  devenue devint reste semble
naming: comme appelle nommé nommée appelé appelée
existentials: où voici voilà
verbs: suis est sont était étaient fut sera serait a ont avait avaient eut aura aurait ai peut doit va
  ne n'
adverbs: "ne n' pas jamais plus aussi seulement déjà encore toujours souvent très bien si trop assez
  vraiment donc alors puis ensuite hier demain aujourd'hui maintenant surtout bonjour salut"
nouns:
  m: homme garçon père fils frère mari oncle ami roi monsieur m. président
  f: femme fille mère sœur épouse tante amie reine madame mme mademoiselle mlle entreprise école
    équipe église eau idée histoire
noun_endings: '\w{3}(?:tion|ment|ité|isme)s?'
articled_names: france allemagne italie espagne angleterre belgique suisse chine russie inde europe
  afrique asie amérique pologne grèce turquie ukraine algérie tunisie syrie suède norvège autriche
  australie bretagne normandie iran irak canada japon brésil maroc mexique portugal états-unis onu ue
genders:
  m: le un ce cet
  f: la une cette ma ta sa
  m f: "l' mon ton son notre votre leur"
  p: les ces mes tes ses nos vos leurs
words:
  leads: cher chère pauvre merci coucou
  titles: monsieur madame mademoiselle maître
  indefinite: certain certaine tel telle peu autre tas seul seule dizaine centaine
  silent: homme hommes hôtel hôpital histoire heure habitant habitante hiver herbe horloge habit huile
    hélicoptère historien hypothèse héroïne
  relatives: "qui que qu' dont où"
  local: avec derrière devant chez de sur en
  clitics: "ne n' me m' te t' se s' nous vous lui leur en le l'"
  have: "a avait aura aurait eut ait pas jamais plus donc déjà bien toujours aussi peut pourrait doit
    devrait va allait"
  be: est était sera serait fut soit été être semble semblait paraît devient reste
dummies:
  - "@il (<clitics> )*y (<have>|avoir|en)|y (<word> |- ){1,4}@\\S*il"
  - "@il (<clitics> |<have> )*(faut|fallait|faudra|faudrait|fallut|fallu|faille|falloir|pleut|pleuvait|pleuvoir|plu|neige|neigeait|neigé|suffit|suffisait|suffira|suffi|vaut|valait|vaudrait|convient|convenait|importe|advint|empêche)"
  - "(faut|fallait|semble|paraît|agit|pleut|reste|existe) (- )?@\\S*il|s' @il (vous|te) plaît"
  - "@il (<clitics> |<have> )*s' (en )?(agi\\w+|est agi|avère|avérait|ensuit)|@il (<clitics> )*se (peut|pouvait|pourrait|trouve que|passe|passait|fait tard)"
  - "@il (<clitics> |<have> )*(semble|semblait|semblerait|paraît|paraissait|apparaît|arrive|arrivait|ressort|résulte) (<adverbs> )*(que|qu'|de|d')"
  - "@il (<clitics> |<have> )*(existe|existait|reste|restait|manque|manquait|arrive|arriva|vint|vient) (<adverbs> )*(un|une|des|du|de|d'|<numerals>|<quantifiers>|à|que|qu'|rien|\\d\\S*)"
  - "@il (<clitics> |<have> )*<be> (<adverbs> )*(?!en train|content|heureux|fier|capable|chargé|accusé|obligé|mort|né|venu|parti|sorti|originaire|membre|président|âgé|près|loin)<word> (de|d'|que|qu'|(pour|à) <word> (<word> )?(de|d'))"
  - "@il (n' )?en (passait|passe|reste|restait|manque|manquait|existe|vient|venait|résulte)"
  - "@il (<clitics> |<have> )*<be> (<adverbs> )*(tard|tôt|temps|midi|minuit|question|une fois|<word> heures?|à noter)"
  - "@il (<clitics> |<have> )*(fait|faisait|fera|fit) (<adverbs> )*(beau|chaud|froid|nuit|jour|bon|mauvais|noir|sombre|frais|doux)|@il (en )?va (de soi|de même|sans dire)|@il en (est|va)"
  - "@il (<word> ){1,4}(pleuvoir|neiger|geler|falloir|y avoir|faire (beau|chaud|froid|nuit))"
stays:
  - "@(lui|elle|eux|elles) (, )?(qui|que|qu'|dont|tous|toutes|<numerals>|même|mêmes|seule?s?|autres)"
  - "@(il|elle|ils|elles) ou (il|elle|ils|elles)|(il|elle|ils|elles) ou @\\w+"
  - "(¶|,) @(elle|elles) (,|aussi)|, @(lui|eux)|entre @(eux|elles)"
replaced:
  "<prepositions> @lui(?= (<end>|<prepositions>|<determiners>|<contractions>|et|<subordinators>) )": m obj
  "(avec|chez|contre|selon|derrière|devant|vers|sur) @lui": m obj
  "<prepositions> @elle": f obj
  "<prepositions> @eux": mp obj
  "<prepositions> @elles": fp obj
  "@il": m nom
  "@elle": f nom
  "@ils": mp nom
  "@elles": fp nom
joins:
  "(?:de|d'|à) Les? ": null
  "(?:de|d') le ": "du "
  "(?:de|d') les ": "des "
  "à le ": "au "
  "à les ": "aux "
  "(?:de|d'|\\w*qu[e']) [HYhy]": null
  "(d|qu|lorsqu|puisqu|quoiqu)[e'] (?=[AEIOUÀÂÉÈÊÎÔaeiouéèê])": "\\1'"
  "(d|qu|lorsqu|puisqu|quoiqu)' ": "\\1e "
  "s' ": "si "
  "en ": null
