"""What decides whether a full stop ends a sentence, beyond spaCy's lists of abbreviations.

The lists are model-written.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _by_language(**lists: str) -> dict[str, frozenset[str]]:
    return {code.rstrip("_"): _words(text) for code, text in lists.items()}


TITLES = _words("""
    dr drs ddr prof profa profs mr mrs ms mx messrs mme mmes mlle mlles mgr msgr
    sr sra sras sres srs srta sgt capt cmdr cpl pvt supt insp asst assoc gov revd
    hr hrn frl dipl ing inż dott dottssa avv sigg egr spett dhr mevr mw jhr jkvr mej
    lic lcdo lcda ldo arq gral excmo excma ilmo ilma exmo exma dña pbro tte cnel mtro
    judr mudr mvdr phdr rndr paeddr pharmdr thdr mga bc bca npor pplk plk kpt mjr
    rvdo rvda rdo rda mtra hno hna dres mddr rsdr thlic thmgr śp gyd
    płk ppłk ppor sierż św šv ks ifj özv doç yrd uzm öğr sv
    акад проф доц тов св гр ген подп капит зам зав чл корр гн инж свящ прот докт канд
    преп засл ассист
    κ κα δρ καθ डॉ प्रो
""")
"""They stand before a name, and are words in no language."""

OWN_TITLES = _by_language(
    en="Gen Col Lt Maj Adm Brig Rev Sen Rep Hon Fr Atty Amb Det Ofc Pres",
    de="fr Mag med jur phil rer nat habil pfr Priv doz hl fa fam gebr stud cand "
    "iur theol oec dent Psych päd kfm kffr Inf Biol Chem Phys Math Soz Wirt betriebsw Univ",
    fr="MM Pr Me ste gén cdt",
    es="dra dras dres sta sto gob pdte cap cte fr mons Rev Agr Quím Psic Abog",
    ca="dra sta mn il·lm hble",
    it="sig on rag geom arch gen Col cav comm mons sen gent ten magg uff",
    pt="dra dras sta sto eng enga gen sen dep Pe cel adm Des Ver Min Pres",
    nl="ir ds fam kol lt",
    no="fr frk kst adv cand stud siviling philos scient polit theol oecon",
    da="fr frk cand stud adv",
    sv="fr frk doc dir",
    pl="doc gen hab dyr red mec bp abp kard por Sen pos dh Lek adw med dent inż arch prok",
    cs="doc gen por pí sl arch akad",
    sk="doc gen por",
    sl="mag doc Ga gdč",
    hr="doc gđa gosp",
    lt="doc kun gen gerb akad vysk habil adv Just Vyt Alg Ant Kaz Vinc",
    hu="id ig",
    tr="Av Sn Op alb yzb bnb Gen Org müh ecz Hz arş",
    ro="dl dna conf lect sf pr",
    fi="tri toht",
    ru="Полк",
)
"""Titles that are words elsewhere; those with a capital are words even in their own language."""

LEADING = _words("""
    e.g i.e vs cf viz z.b d.h u.a bzw vgl sog ggf inkl bspw p.ex c.-à-d p.ej p.es bijv d.w.z o.a
    bl.a f.eks t.ex t.d dvs d.v.s pga jf jfr np m.in tj tzn tzw např tzv mj resp pvz t.y npr
    т.е т.к т.н напр ул вул ім просп ul avda
""")
"""Something follows them in the same sentence."""

CLOSING = _words("""
    etc usw usf uvm ecc enz osv o.s.v m.m m.fl mfl itd itp atd apod stb jne yms т.д т.п др тощо
""")
"""They end a list, and the sentence too if a capital follows."""

ABBREVIATIONS = _words("st mt jr inc ltd corp co bros ave blvd approx dept ca ft")
OWN_ABBREVIATIONS = _by_language(
    cs="nám př kr okr angl něm lat zn odd", pl="al im ok pl woj pow godz ur zm ang łac pt ds ww",
    lt="gim pr al raj", ru="гг оз пос им англ нем лат", uk="ім смт англ", fr="av bd env",
)  # fmt: skip
"""They end a sentence only before one of the OPENERS."""

NUMBERED = _words("""
    no nos nr n° num núm fig figs art vol pp pag pág ch chap cap sec sect eq tab str tel ext ref
    jan feb mar apr jun jul aug sep sept oct nov dec min max kl стр рис табл č čl odst
""")
"""They are abbreviations before a number."""

ORDINARY = _by_language(
    en="ala ark del id ill jan jun kan la mar mass miss mo ore pa va wash ky",
    de="jan jun jul max min mi mo di do sa so red phil nat sen al",
    fr="no vol sept",
    ca="set gen",
    it="al att col",
    pt="dom ed fund",
    nl="""al amén app bel ben ber best bet bijl cas com cons curs dat dec ed fin fisc form gem get
        hand hert hist jan kon lat lit lett mand max me min mon ned no not oe os pan pas pat pers
        po pol pres pun rap red rom sir tom top trim ver verg vern vert vid volg volt wet""",
    no="i ad ap des eg el et jan jul jun lat ma mar min no off on sen sms sp temp ti to frp bla ut",
    da="""i alk alm amer ank arr bet bill dat dav do div eng fa fag fig fil flg for fors fork fre
        hum hort ib id if ill it jan jun kap kem lab lat lign lin lok mag maks man mar mia mik mul
        nl off ons pag pass pers pos red reg regn rest sa sem sign sing sms spec stud sø temp
        tor ty til till vind vær""",
    sv="i el jan jun kor lat max min mos sid ung",
    fi="alk ark ed par per so vas vast yo",
    ru="им ком кот пер сен тер ус ал зим дор наст туп пав мар чел я",
    uk="я є",
    tr="bul kur max min sok tel yar ped o",
    hu="""ő de be bek fej hallg hiv hív jan kat ker kir ma mass max met min miss old ford
        tag tel ti ült vas vegy vál ért ész út üd""",
    sl="""al alt ar bal bo cent dan del dem dia do dol duh dur film glas gor gost gozd grad gram
        ide igr im imen in jak jam jan je jez jug kal kan kat kdo kip kit kmet kol kom kost kov kraj
        krat kult les let lik log lov mak mar mat mater max med mes mest mi mil min mit mlad moj
        na nad nam ne ned nem no ob od os oseb pal papir par past pes pet pev po pod pol pomen pop
        pot pred prav red rim rod roj rud sam san sen sin sklad sklep slik so sod sov sta stan star
        ste stol stroj svet ted tek tekst ten test tim tip tisk tom trg tu um ur urad val var ven
        vest vez vic vid vod voj vrst znan čas člen šah šport žen živ žival""",
    ro="al ian gh lit rom",
)
"""Words and names that spaCy lists as abbreviations."""

LETTERED = _words("""
    plan plán план vitamin vitamine vitamina vitamín witamina witaminę витамин type typ tipo
    option opción variante group gruppe groupe grupo gruppo block gate appendix anhang annex
    section class klasse classe clase grade hepatitis size room
""")
"""A single capital after one of these is no initial."""

BEFORE_I = _words("am was do did have had can could will would shall should than as nor")

PARTICLES = _words("de van von la le el al da das di del della den du dos do ten ter te lo los")
"""They open surnames as well as sentences."""

OPENERS = _by_language(
    en="""i he she it we you they his her its my our your their the this that these those there a
        an then but and now what who why how when where if in at on after yet however both""",
    de="""ich du er sie es wir ihr ihre sein seine mein meine unser unsere der die das dem ein
        eine dieser diese dieses dann danach aber und doch da dort wer was wie wenn im am in man""",
    fr="""je j' tu il elle on nous vous ils elles le la les l' un une ce c' cet cette ces cela ça
        son sa ses mon ma mes leur mais et puis ensuite alors dans en""",
    es="""yo tú él ella ellos ellas nosotros el la los las lo le un una su sus mi este esta esto
        eso pero y luego después entonces en no se es""",
    ca="jo tu ell ella ells elles nosaltres el la els les l' un una aquest aquesta això però és",
    it="""io tu lui lei noi voi loro il lo la l' gli le un una questo questa ma poi dopo non si è
        era""",
    pt="eu tu ele ela eles elas nós você o a os as um uma este esta isso seu sua mas depois não",
    nl="ik jij je hij zij ze wij we het de een dit dat die deze zijn haar mijn maar en toen daarna",
    no="jeg eg du han hun ho vi dere de dei den det dette denne en ein et eit men og så da der",
    da="jeg du han hun vi de den det dette denne en et men og så da der",
    sv="jag du han hon vi ni de den det detta denna en ett men och sedan då där",
    pl="ja ty on ona ono my wy oni one to ten ta jego jej ich ale potem nie w był była jest",
    cs="já ty on ona ono my vy oni to ten ta jeho její jejich ale pak potom v byl byla je",
    ru="я ты он она оно мы вы они это этот эта его её ее их ему ей но и а потом затем там в у",
    uk="я ти він вона воно ми ви вони це цей ця його її їх але і потім там у в",
    lt="aš tu jis ji mes jūs jie jos tai jo jų bet ir tada",
    hu="én te ő mi ti ők ez az a egy de és aztán",
    tr="ben sen o biz siz onlar bu şu onun ama sonra",
)
"""With a capital, these start a sentence. Other languages use spaCy's stop words."""
