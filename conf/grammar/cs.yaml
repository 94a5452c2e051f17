# Czech. Model-written; docs/resolved-text.md explains the notation.
rules: declined
third: on ona ono oni ony jeho ho jej něj něho jemu mu němu něm jím ním jí ní ji ni je ně jich nich jim
  nim jimi nimi její jejího jejímu jejím jejích jejími jejich svůj svá své svého svému svém svým svou
  svých svými svoje svoji
we: my nás nám námi náš naše naši našeho našemu našem naším naší našich
reflexives: se si sebe sobě sebou svůj svá své svého svému svém svým svou svých svými svoje svoji
other_pronouns: to ten ta kdo co což nikdo nic někdo něco tam tady který která které kteří kterého
  kterému kterém kterým kterou kterých jenž
demonstratives: ten ta to ti ty tento tato toto tito tyto toho tohoto této tomu tomto tím tímto tu tuto
possessives: jeho její jejich můj moje moji tvůj tvoje náš naše naši váš vaše
quantifiers: každý každá každé žádný žádná žádné všichni všechny všechno oba obě mnoho mnozí několik
  někteří některé nějaký nějaká nějaké jaký jaká takový taková takové jiný jiná jiní jiné další jeden
  jedna většina
  ani
numerals: dva dvě tři čtyři pět šest sedm osm devět deset
prepositions: bez do k ke kolem kvůli mezi na nad o od po pod podle pro proti před přes při s se u v
  ve vedle z ze za
of: z
conjunctions: a i
subordinators: že aby který která které kteří kterého kterému kterém kterým kterou kterých jenž kde
  když pokud jak protože ale nebo než zda
copulas: jsem jsi je jsou byl byla bylo byli byly není stal stala
naming: jako jmenuje
existentials: tam tady kde jednou
verbs: jsem jsi jsme jste jsou byl byla bylo byli byly bude budou není by bych bys bychom byste budu
  budeš budeme budete může
adverbs: ne jen pouze také taky už již ještě vždy velmi včera dnes zítra potom pak tehdy teď ahoj
nouns:
  m: pan člověk muž chlapec kluk otec táta děda syn bratr manžel kolega přítel kamarád lékař učitel
    prezident premiér ministr ředitel pes dům stát král soudce předseda starosta policista
  f: paní žena dívka holka matka máma babička dcera sestra manželka kočka firma kniha škola vláda
    policie rodina země společnost
  n: dítě město auto okno
  mp: lidé rodiče přátelé
  fp: děti ženy
noun_endings: '\w{2}(?:ost|ení|ání|ství|tel)'
names:
  m: honza jirka kuba pepa franta ondra míra jiří vojtěch jáchym
given_names: adam aleš daniel david filip františek ivan jakub jan jaroslav josef karel ladislav
  lukáš marek martin matěj michal milan miroslav ondřej pavel petr radek roman tomáš václav vladimír
  zdeněk alena anna barbora eliška eva hana helena ivana jana jitka karolína kateřina klára lenka
  lucie marie markéta martina michaela monika petra tereza věra veronika zuzana novák praha brno
name_endings: '\w{3}ová'
endings:
  m nom: '(?<!..em)(?<![ůýí]m)(?<![eáíý]ch)(?<!ost)(?<=[bcčdďfghjklmnňprřsštťvxzžý])'
  f nom: '[aá]|ie|ice|ace|ost|yně'
  n nom: '(?<!éh)(?<!íh)o|um|[nt]í|tví'
  mp nom: 'ové|é|(?<!ov)(?<!m)i'
  fp nom: 'y|ice|osti'
  m gen: 'a'
  m dat loc: 'ovi'
  m ins: '..em'
  f gen: 'y'
  f acc: '(?<!o)u'
  f ins: 'ou'
adjectives:
  m nom: '[ýí]|ten|tento|můj|náš|ův'
  f nom: '[áí]|ta|tato|moje|naše'
  n nom: '[éí]|to|toto|moje|naše'
  mp nom: 'í|ti|tito|moji|naši'
  fp nom: '[éí]|ty|tyto|moje|naše'
  m gen: '[éí]ho'
  m dat loc: '[éí]mu'
  m ins: '[ýí]m'
  f gen: 'é'
  f acc: 'ou'
  f ins: 'ou'
words:
  leads: milý milá chudák
  genitive: do od bez u vedle podle kolem z
stays:
  - "@\\w+ (sám|sama|samo|sami|samy|oba|obě|všichni|<numerals>|ten|ta|, kter\\w+)|(všichni|oba|sám|sama) @\\w+"
  - "@(on|ona) nebo (on|ona)|(on|ona) nebo @\\w+"
replaced:
  "@on": m nom
  "@ona": f nom
  "@oni": mp nom
  "@ony": fp nom
  "<genitive> @(něj|něho)": m gen
  "<genitive> @ní": f gen
  "@(němu|jemu)": m dat
  "@ním": m ins
  "@ni": f acc
  "(s|nad|pod|před|za) @ní": f ins
joins:
  "([sz]) (?=[SZŠŽszšž])": "\\1e "
  "k (?=[KGkg])": "ke "
  "v (?=[VFvf])": "ve "
subjects:
  auxiliaries: je jsou byl byla bylo byli byly bude budou není nebyl nebyla
  enclitics: by se si mi ti mu jí nám vám jim mě tě ho ji to
  others: 'jsem|jsi|jsme|jste|bych|bys|bychom|byste|\w+(?:[áí]m|[áíe]š|me|te|u(?<!ou)|uji|t|ci)'
  verbs:
    '\w+l': m
    '\w+la': f
    '\w+li': mp
    '\w+ly': fp
    '\w+(?:ou|[aeě]jí|ují)': p
    '\w+[áeí]': m f
  stays:
    - "(<prepositions>)(?<! se) @\\S+|@\\S+ (to|se o)"
    - "@(ne)?(prší|sněží|fouká|mrzne)"
