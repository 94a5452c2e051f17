# German. Model-written; docs/resolved-text.md explains the notation.
rules: german
third: er sie es ihn ihm ihr ihnen sein seine seinem seinen seiner seines ihre ihrem ihren ihrer ihres
we: wir uns euch unser unsere unserem unseren unserer unseres euer eure eurem euren eurer eures
reflexives: sich selbst selber
other_pronouns: man der die das den dem dessen deren denen dies diese dieser dieses diesem diesen wer
  was wen wem jemand niemand etwas nichts derjenige diejenige diejenigen dort hier da dabei damit
  dafür davon darauf
articles: der die das dem den des
demonstratives: diese diesem diesen dieser dieses jene jenem jenen jener jenes
possessives: mein meine meinem meinen meiner meines dein deine deinem deinen deiner deines sein seine
  seinem seinen seiner seines ihr ihre ihrem ihren ihrer ihres unser unsere unserem unseren unserer
  unseres euer eure eurem euren eurer eures
indefinites: {ein: der, eine: die, einem: dem, einen: den, einer: der, eines: des}
quantifiers: kein keine keinem keinen keiner keines jede jedem jeden jeder jedes alle allen aller
  alles beide beiden beider viele vielen vieler viel wenige wenigen einige einigen einiger manche
  manchen mancher mehrere mehreren solche solchen solcher welche welchem welchen welcher welches
  andere anderen anderer meisten mehr irgendein irgendeine
  nicht
numerals: zwei drei vier fünf sechs sieben acht neun zehn elf zwölf
prepositions: ab an auf aus außer bei bis durch für gegen gegenüber hinter in laut mit nach neben
  ohne seit statt trotz über um unter von vor während wegen zu zwischen
of: von
contractions: {am: an dem, ans: an das, aufs: auf das, beim: bei dem, fürs: für das, im: in dem,
  ins: in das, vom: von dem, zum: zu dem, zur: zu der}
conjunctions: und sowie
subordinators: dass daß ob weil wenn als wie wo was wer warum obwohl nachdem bevor damit oder aber
  denn sondern dessen deren denen
copulas: bin bist ist sind seid war warst waren sei wäre wird werden wurde wurden bleibt blieb
naming: heißt heiße hieß als namens
existentials: da hier wo dort einmal
verbs: bin bist ist sind seid war waren sei wäre wird werden wurde wurden würde hat haben habe hatte
  hatten hätte kann können konnte muss müssen musste soll sollen sollte will wollen wollte darf
adverbs: nicht nie auch nur sogar schon noch immer oft jetzt nun dann heute gestern morgen sehr ganz
  so doch ja wohl wirklich eben gerade wieder bald später danach gern gerne leider bereits etwa hallo
suffixes: "'s"
nouns:
  m: mann herr vater sohn bruder onkel junge freund arzt chef hund kollege präsident könig staat
    moment baum tisch wagen garten verein plan
  f: frau dame mutter tochter schwester tante katze stadt firma gruppe klasse truppe behörde gemeinde
    menge bande kirche schule polizei mauer nummer kammer feier steuer butter dauer oper feder
    schulter regel insel kartoffel jugend bank welt
  n: kind mädchen baby haus auto buch land geld wasser tier pferd team volk jahr problem gesetz bild
    spiel amt werk dorf schiff projekt ziel kino hotel
  n p: unternehmen fenster zimmer
  m p: lehrer schüler bürger arbeiter politiker mitarbeiter minister spieler forscher richter
  p: leute eltern kinder männer frauen freunde gäste hunde tiere brüder schwestern töchter söhne
    länder häuser bücher städte ärzte firmen katzen geschwister
noun_endings: '\w{2}(?:ung|heit|keit|schaft|tion|tät)(?:en)?|ismus|innen|isten|enten'
names:
  m f n: hans klaus jens lars nils niels mats jonas thomas andreas matthias tobias lukas lucas elias
    niklas nicolas johannes hannes agnes ines james charles carlos siemens
articled_names: schweiz türkei ukraine slowakei usa eu uno nato spd cdu csu fdp afd övp spö fpö ddr
words:
  adjectives: gut schlecht neu alt jung klein groß lang kurz hoh tief warm kalt heiß rot grün blau
    gelb schwarz weiß schön stark schwach schwer leicht schnell teur süß saur sauber trocken nass
    echt frei voll leer fein reif lecker modern gesund krank wild dunkl hell laut hart weich
  leads: liebe lieber arme armer danke tschüss hi hey frag ruf
  attributes: des der eines einer meines meiner seines seiner ihres ihrer unseres unserer dieses dieser
  introducing: das dies hier name heißt heiße hieß namens ,
  subjects: ich du er sie es wir man
  plural: sind waren seien wären haben hatten hätten werden wurden würden können konnten müssen
    mussten sollen sollten wollen wollten dürfen tun
  singular: ist war sei wäre hat hatte hätte habe wird wurde würde werde kann konnte muss musste soll
    sollte will wollte darf mag weiß kam ging sah gab fand nahm blieb stand lief rief saß lag sprach
    schrieb fuhr trug ließ zog begann
  dative: aus außer bei gegenüber mit nach seit von zu an auf hinter in neben unter vor über zwischen
  genitive: statt trotz während wegen laut
  indefinite: paar bisschen wenig solcher solche solches solchen solchem gewisser gewisse gewissen
    anderer andere anderes anderen anderem weiterer weitere weiteres weiteren weiterem Menge Reihe
  degrees: sehr ganz so noch immer gerade bereits nicht wohl
  weak: junge kollege kunde zeuge experte bote neffe erbe riese löwe affe hase rabe ochse bulle
    genosse kurde türke russe franzose pole brite grieche chinese schwede däne tscheche jude sklave
    gatte knabe bursche pate laie mensch herr bär held prinz fürst graf narr nachbar bauer soldat
    kandidat diplomat automat pilot patriot idiot planet athlet prophet kamerad chirurg therapeut
    name gedanke glaube wille buchstabe
  strong: garten wagen laden boden hafen ofen faden schaden kuchen regen rasen brunnen balken bogen
    haken kasten knochen koffer kragen magen rahmen rücken schatten streifen reifen posten westen
    osten norden süden morgen
  adjectival: angestellt beamt bekannt verwandt abgeordnet vorsitzend reisend deutsch jugendlich
    erwachsen verletzt angeklagt verdächtig gefangen fremd krank jährig verlobt geliebt tot alt grün
    studierend überlebend beschuldigt betroffen arbeitslos delegiert freiwillig klein
  impersonal: gibt gab gebe gäbe geben gegeben geht ging gehe gehen regnet regnete regnen schneit
    schneite handelt handelte heißt hieß scheint schien gilt galt kommt kam gelingt gelang gelungen
    klingelt klingelte klopft klopfte tut tat reicht fehlt fehlte bedarf braucht lohnt dauert
    dauerte freut stimmt herrscht herrschte folgt folgte folgen
dummies:
  - "@es (<word> ){0,9}, (dass|daß|ob|wenn|wie|was|wer|als|der|die|den|(<word> ){0,8}(zu <word>|\\w+zu\\w+en))"
  - "@es (<word> ){1,8}(zu \\w+n|\\w{2,}zu\\w{3,}en) <end>"
  - "@es <impersonal>|<impersonal> @es|@es (<word> ){1,6}(gibt|gab|geben|gegeben|geht|ging|handelt|regnet) <end>"
  - "@es (<plural>|\\w+en)(?<! einen)(?<! den)(?<! ihnen)|<plural> @es"
  - "¶ @es (?!hat |hatte )<word> (<adverbs> |sich |einmal )*(<determiners>|<quantifiers>|<numerals>|jemand|niemand|nichts|etwas|<capital>|\\d\\S*)"
  - "(ist|war|wird|wurde) @es (<adverbs> )*(<determiners>|<capital>)"
  - "@es (ist|war|wird|wurde) (<adverbs> |zu )*(spät|früh|dunkel|hell|sonnig|windig|soweit|<word> °uhr|mir|dir|uns|ihm|(kalt|warm|heiß) (draußen|hier|heute))"
  - "(ist|war|wird|wurde) @es (<adverbs> |zu )*(spät|früh|dunkel|hell|kalt|warm|heiß|soweit)"
  - "@es (<word> )?(eilig|satt|leid|geschafft|ernst)|(schafft|schaffte|meint|meinte) @es"
stays:
  # A name shows no case, and would be the subject: `Ihm ist kalt`.
  - "@(ihm|ihr) (<adverbs> |zu )*(kalt|warm|heiß|schlecht|übel|langweilig|schwindlig|bange)"
  - "@\\w+ (beide|beiden|alle|allen|<numerals>)"
  - "@(er|sie|ihn|ihm|ihr|ihnen) , (der|die|den|dem|denen|dessen|deren)"
  - "@(er|sie|ihn|ihm|ihr) (oder|bzw\\.?) (er|sie|ihn|ihm|ihr)|(er|sie|ihn|ihm|ihr) (oder|bzw\\.?) @(er|sie|ihn|ihm|ihr)"
  - "@ihr (habt|seid|könnt|wollt|müsst|sollt|werdet|wisst|wart|euch)|(habt|seid|könnt|wollt|müsst|sollt|werdet|wisst|wart) @ihr"
  - "@(sein|ihr)\\w* (eigen\\w+|°majestät|°bestes|°leben lang)"
  - "(<determiners>) @(sein|ihr)\\w+|(alle?|allen|<genitive>) @(sein|ihr)\\w*"
  - "@es (<word> )?(ist|war|sein|bin|bist) <end>|(ich|du|er|wir) (bin|bist|ist|war|sind|weiß|wusste) @es|<prepositions> @es"
  - "(¶|<end>) (wann |<subordinators> |<adverbs> )?\\w+t @ihr (?!<capital> |\\w+e[rs] °)\\S+"
replaced:
  "@er": m nom
  "@ihn": m acc
  "@ihm": m n dat
  "@ihnen": p dat
  "@es": n nom acc
  "<prepositions> @sie": f p acc
  "(¶|<end>|und|aber|denn|oder) @sie (<singular>|\\w+te?)": f nom
  "(¶|<end>|und|aber|denn|oder) @sie (<plural>|\\w+n)": p nom
  # After the verb, it is the subject only if no other subject opens the clause.
  "(¶|<end>) (<adverbs> |<subordinators> |<prepositions> (<word> ){1,3}|<contractions> <word> )?(<plural>|\\w+en) @sie": p nom
  "(¶|<end>) (<adverbs> |<subordinators> |<prepositions> (<word> ){1,3}|<contractions> <word> )?(<singular>|\\w+te?) @sie (?!der |ein |<subjects> )<word>": f nom
  "<subordinators> @sie (?!der |ein |<subjects> )((?!<subordinators> |<conjunctions> )<word> )*(<singular>|\\w+te?) (<end>|<subordinators>|<conjunctions>)": f nom
  "<subordinators> @sie (?!der |ein |<subjects> )((?!<subordinators> |<conjunctions> )<word> )*(<plural>|\\w+n) (<end>|<subordinators>|<conjunctions>)": p nom
  "(ich|du|er|wir|man) (<word> )?@sie": f p acc
  "<plural> @sie": p nom acc
  "@sie": f p nom acc
  # A genitive cannot have a name before it, and `ihrer` is a dative only after a preposition.
  "@sein(e[mn]?)?|<dative> @seiner": m n poss
  "@ihre[mn]?|<dative> @ihrer": f p poss
  "(¶|<prepositions>) @ihr <capital>": f p poss
  "<prepositions> @ihr (?!\\w+e[rs] °)\\S+": f dat
  "@ihr (\\w+e[rs] )?<capital>": f dat poss
  "(?<!¶ )@ihr": f dat
