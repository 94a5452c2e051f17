# Hungarian. Model-written; docs/resolved-text.md explains the notation.
rules: declined
third: ő ők őt őket neki nekik vele velük tőle tőlük hozzá hozzájuk nála náluk róla róluk rá rájuk benne
  bennük érte értük belőle rajta övé számára
we: mi ti minket titeket nekünk nektek velünk veletek
reflexives: maga magát magának maguk magukat saját
other_pronouns: az ez azt ezt azok ezek annak ennek aki ami amely akik amelyek akit amit amelyet ki
  senki semmi valaki valami mindenki ott itt
articles: a az
demonstratives: ez e ezen
indefinites: {egy: a}
quantifiers: minden mindegyik mindkét összes sok kevés néhány több egyik másik más semmilyen valamilyen
  milyen melyik ilyen olyan bármely egyes legtöbb
  sem
numerals: két három négy öt hat hét nyolc kilenc tíz
conjunctions: és s meg
subordinators: hogy aki ami amely akik amelyek akit amit amelyet ahol amikor ha mert mint de vagy hanem
  pedig majd mivel amíg míg miért ezért ezáltal hiszen bár noha miután mielőtt miközben ahogy illetve
  valamint sőt tehát így
copulas: lett
verbs: van vannak volt voltak lesz nincs kell
adverbs: nem ne sem is csak már még mindig nagyon tegnap ma holnap aztán akkor most szia
nouns:
  m f n: ember férfi nő fiú lány apa anya gyerek barát orvos tanár elnök miniszter kutya macska cég
    kormány diák asszony csapat szervezet intézet testület
  p: emberek gyerekek szülők
noun_endings: '\w{3}(?:ság|ség|ás|és)(?<!tamás)(?<!andrás)'
names:
  m f n: barbara sára nóra dóra petra laura klára vera flóra alexandra imre endre csaba róbert albert
    norbert margit judit edit zsanett anett bernadett zsolt bálint márton áron simon ödön márk
    máté istván zoltán orbán iván kálmán krisztián adrián milán irén
    benedek erik patrik dominik frank john robert budapest debrecen sopron london
endings:
  m f n nom: '(?<![té])(?<!n[ae]k)(?<![aeoöáéőóúű]k)(?<!b[ae])(?<![aeoöáé]n)(?<![bdfghjklmnprstvzyáé]r[ae])(?<![brt][óő]l)(?<!n[áé]l)(?<!h[oeö]z)(?<!ig)(?<!v[ae]l)(?<!(?:bb|cc|dd|ff|hh|jj|ly|ty|zs|gg|kk|ll|mm|nn|pp|rr|ss|tt|zz|sz|ny|gy|cs)[ae]l)'
  p nom: '(?<!n[ae]k)(?<=[aeoöáéőóúű]k)'
  m f n acc: '(?<!ér)(?<!kén)(?<!k[ae])t'
  p acc: 'k[ae]t'
  m f n dat: '(?<!k)n[ae]k'
  p dat: 'kn[ae]k'
stays:
  - "@\\w+ (maga|maguk|magát|mind|mindketten|ketten|hárman|, ak\\w+)|az @ő"
replaced:
  "@ő": m f nom
  "@ők": p nom
  "@őt": m f acc
  "@őket": p acc
subjects:
  opens_clause: true
  others: '\w+(?:t[ae]m|[uü]nk|t[oeö]k|t[áé]l|t[ae]d|[oeö][md]|(?<![nt])ek|ok|ök|sz(?<!lesz)(?<!tesz)(?<!vesz)|j[uü]k|t[uü]k|ni|l[ae]k)|kell|lehet'
  verbs:
    '\w+(?:n[ae]k|t[aáeé]k|ják)': p
    '\w+': m f n
  stays:
    - "(aki|ami|amely|akik|amelyek) @\\S+|@(is|pedig|azonban|viszont|ugyanis)"
    - "@(nem )?(esik|esett|havazik|havazott)"
