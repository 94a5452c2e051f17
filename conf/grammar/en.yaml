# English. Model-written; docs/resolved-text.md explains the notation.
rules: english
third: he she it they him her them his hers its their theirs himself herself itself themselves
we: we us our ours ourselves yourselves
reflexives: himself herself itself themselves myself yourself ourselves
other_pronouns: who whom whose which what this that these those somebody someone something anybody
  anyone anything nobody nothing everybody everyone everything here there then
articles: the
demonstratives: this that these those
possessives: my your his her its our their thy
indefinites: {a: the, an: the}
quantifiers: no none neither either every each any some all both many much most more few fewer less
  several such another other others one ones half enough same latter former whoever whatever which
  what whose how lots plenty
  not
numerals: two three four five six seven eight nine ten eleven twelve twenty
prepositions: about above across after against along among around at before behind below beneath
  beside between beyond by despite during for from in inside into like near of off on onto outside
  over per since through throughout to toward towards under unlike until upon via with within without
of: of
particles: de van von
conjunctions: and
subordinators: who whom whose which that where when why how what whether if because while although
  though unless but or nor than as
copulas: "am is are was were be been being 's 're 'm become becomes became becoming remain remains
  remained seem seems seemed"
naming: as called named dubbed
existentials: there here where
verbs: "am is are was were be been has have had do does did will would shall should can could may
  might must n't 're 'm 've 'll 'd said says went came took gave got ran won fell rose broke grew
  knew saw sat stood began ate drank flew wrote spoke slept sank threw became"
adverbs: "not n't never also only even just still already always often now then today tonight
  yesterday tomorrow really very quite rather too so pretty almost probably certainly actually
  simply usually perhaps maybe again ever once soon later indeed especially hi hello dear please"
suffixes: "'(?:s|re|ve|ll|d|m)"
nouns:
  m: man boy father dad son brother husband uncle nephew grandfather grandpa king prince gentleman
    guy boyfriend mr mr. sir lord
  f: woman girl mother mom mum daughter sister wife aunt niece grandmother grandma queen princess
    lady girlfriend mrs mrs. ms ms. miss madam
  m f: person friend doctor dr dr. prof. professor teacher student president manager boss driver
    nurse lawyer author writer neighbour neighbor colleague customer user officer postman owner
    partner cousin senator captain chairman
  m f n: baby child kid dog cat horse bird
  n: news physics mathematics economics politics gas bus lens canvas atlas bias chaos water money
    time food music coffee tea milk bread wine beer rain snow life love work energy software data
    research advice traffic weather oil gold air rice sugar health science evidence violence power
    company team house car book phone name head hand face room home job bag door hair voice heart
    bed speed shed seed abdomen specimen pizza pasta soup salad cheese butter meat beef pork chicken
    bacon fruit chocolate cake honey salt pepper flour juice yoghurt yogurt cream ice sushi toast
    garlic alcohol whisky caffeine breakfast lunch dinner supper dessert school college class
    homework math maths history chemistry biology geography art poetry grammar football soccer
    tennis golf chess yoga hockey baseball basketball rugby sport exercise sleep stress pain fear
    anger luck trust truth freedom peace war justice success failure silence noise light heat fire
    smoke wind fog dust sand soil mud grass wood paper glass plastic steel iron copper silver coal
    cotton wool leather fuel petrol diesel oxygen hydrogen carbon sunlight cash rent tax debt credit
    insurance poverty crime growth trade business travel transport access storage memory hardware
    code email mail spam feedback support content knowledge experience practice patience progress
    furniture luggage laundry rubbish garbage soap medicine cancer flu diabetes nature winter spring
    autumn culture language democracy privacy safety wifi
  n p: series species means sheep fish deer aircraft headquarters
  p: people children police cattle feet teeth mice geese criteria phenomena parents friends kids
    hands eyes keys
noun_endings: '\w{3}(?:tion|sion|ment|ness|ity|ism|ogy|ship|hood)|\w{5}ing'
names:
  m f n: james charles thomas lucas nicholas miles giles jules moses jones davies williams evans
    roberts hughes edwards adams rogers holmes dickens gates jobs agnes frances gladys athens
    brussels wales leeds naples reuters siemens philips windows kubernetes postgres jenkins mars will
    may bill mark rose
articled_names: us u.s. usa uk u.k. eu un netherlands philippines
words:
  objects: me him it us them yourself
  leads: hey thanks thank sorry congrats welcome goodbye bye poor lucky silly ask call phone text
    email ping tell meet see visit contact invite remind help try use install open watch read follow
    join let give send meanwhile however unfortunately luckily finally suddenly apparently recently
  subjects: i you he she it we they
  indefinite: few little lot number couple bit certain bunch dozen hundred thousand million mine
    yours ours his hers theirs single
  particles: up down out off away back over around
  participles: made left lost put set met found told kept sent spent built held heard paid read come
    run hit cut let hurt sold felt become begun gone led
  degrees: very so too really quite rather pretty almost only still once now then dear later never
  local: with around behind before about beside near above below beneath
  helpers: "is was 's be been being isn't wasn't will would 'll 'd can could may might must should has
    had have does did do wo ca n't not to going seems seemed appears appeared became becomes get gets
    got getting remains remained feels felt sounds looks looked proved used"
  be: "is was 's be been seems seemed appears appeared became become becomes remains remained feels
    felt sounds proved"
  auxiliaries: "is was are were do does did has have had will would can could should must wo ca ai"
  weather: rain rains rained raining snow snows snowed snowing drizzling hailing pouring sunny cloudy
    windy foggy rainy stormy noon midnight morning evening night daylight summer winter spring
    autumn monday tuesday wednesday thursday friday saturday sunday time
  remarks: shame pity fact miracle wonder mistake pleasure relief surprise idea thing coincidence
    honour honor myth truth secret while question matter
  pasts: said went came took gave got ran won fell rose broke grew knew saw sat stood began ate
    spoke left lost made felt told thought
  double_objects: give gives gave given giving tell tells told telling show shows showed shown send
    sends sent sending offer offers offered bring brings brought buy buys bought ask asks asked
    teach teaches taught owe owes owed pay pays paid lend lent hand handed wish wished get gets got
    getting make makes made making let lets letting help helps helped helping see sees saw seen
    seeing hear hears heard hearing watch watches watched watching feel felt have has had find finds
    found keep keeps kept keeping leave leaves left leaving call calls called calling name named
    consider considered think thought want wants wanted drive drives drove set cost costs take takes
    took promise promised deny denied grant granted sell sold serve served write wrote read cause
    caused bid bade elected appointed declared save saved spare spared allow allowed charge charged
    earn earned won throw threw pass passed cook cooked baked leaves do did does warn warns warned
    assure assures assured inform informs informed remind reminds reminded convince convinces
    convinced persuade persuaded prefer prefers preferred paint painted believe believed deem deemed
    fed feed feeds email emailed text texted hands lends loan loaned award awarded fine fined bet
    refuse refused wishes offering knock knocked prove proved
  complements: home back away alone right last next first twice goodbye goodnight well hard dead
    good long enough anymore anyway either together forever down up aside ahead straight fast tight
    close better best instead afterwards somewhere anywhere everywhere upstairs downstairs yet till
    loads heaps tons monday tuesday wednesday thursday friday saturday sunday mondays tuesdays
    wednesdays thursdays fridays saturdays sundays earlier sometime sometimes overnight awake asleep
    alive abroad
dummies:
  # Extraposed clauses and clefts.
  - "@it (<adverbs> |<helpers> )*<be> (?!an? |going |supposed |able |about |used |meant |designed |made )(<word> ){0,5}(that|whether|if|how|why|what|who|whom|where)"
  - "@it (<adverbs> |<helpers> )*<be> (?!an? |going |supposed |able |about |used |meant |designed |made |built |intended |expected |set |ready |likely |due |trying |close |next |similar )(<word> ){1,5}to (?!<determiners> |°)<word>"
  - "<auxiliaries> (n't )?@it (<word> ){1,4}(that|whether|if|who|to (?!<determiners> )<word>)"
  - "@it (<adverbs> |<helpers> )*<be> (<adverbs> )*(an? |no )(<word> ){0,2}(<remarks>( <word>)? (that|to|if|<subjects>|<determiners>|since))"
  - "@it (<adverbs> |<helpers> )*<be> (<adverbs> )*(likely|unlikely|clear|obvious|true|possible|good|nice|great|lucky|funny|strange|sad|important|said|thought|believed) (<subjects>|<determiners>|when|because|\\w+ing)"
  - "@it (<adverbs> |<helpers> )*<be> (<adverbs> )*(worth \\w+ing <determiners>|worth \\w+ing that|no use|up to|as if|as though|like <subjects>|because|until)"
  - "@it (<adverbs> |<helpers> )*(seem|appear|happen|follow|transpire|emerge|matter|occur|dawn|look|sound|feel|felt)\\w{0,3} ((to|on) <word> )?(that|like <subjects>|like there|as|if|whether|how|what|who|<subjects>|there|to (me|us|him|her))"
  - "@it (<adverbs> |<helpers> )*(seem|appear)\\w{0,2} (<determiners>|<capital>|<end>)"
  - "@it (<adverbs> |<helpers> )*(turn\\w* out|depends|goes without|stands to|remains to|comes (down )?to|came to|doesn't matter|matter)"
  - "@it (<adverbs> |<helpers> )*(takes?|took|taken|costs?|pays|hurts?|helps?|makes? (no )?sense|made sense|surprised|struck|bothers|pains) (<word> ){0,5}(to (?!<determiners> )<word>|that|if|when)"
  # Weather and time.
  - "@it (<adverbs> |<helpers> |start\\w* |stop\\w* |began )*(<weather>|\\d[\\d:.]* (o'clock|[ap]\\.?m\\.?|<end>)|<word> o'clock)"
  - "@it (<adverbs> |<helpers> )+(cold|hot|warm|dark|light|quiet|freezing|chilly|late|early) (outside|out|inside|today|tonight|here|in here|there|at night)"
  - "@it (<helpers> )*(gets|got|getting|grew) (late|dark)"
  - "@it (<helpers> )+been (<word> ){1,3}since"
  # An object that announces a clause, and idioms.
  - "(makes?|made|making|finds?|found|finding|thinks?|thought|consider\\w*|deem\\w*) @it (<word> ){1,3}(to|that|for|if|when)"
  - "(hate|love|like|appreciate|take|see to|owe)s? @it (when|if|that)"
  - "(takes?|took|taking) @it easy|as @it were|(damn|darn|worth|face|cool) @it|that (is|'s|was) @it|(makes?|made|got|get) @it <end>"
  - "(n't|not|nt|cant|can|could|to|'ll|will) make @it (<prepositions>|sorry|today|tonight|tomorrow|home|there|back|this|next)|¶ (just )?forget @it <end>"
  # Saying who it is.
  - "@it (<adverbs> |<helpers> )*(is|was|'s|be|been) (<adverbs> )*(me|you|him|her|us|them|i|he|she|(<capital> )*<capital>|(the|my|your|his|her|our|their) (?!best|worst|same|first|last|\\w+est)<word>) <end>"
  - "¶ (is|was) (n't )?@it (me|you|him|her|us|them|(<capital> )*<capital>|<determiners> <word>) <end>"
  - "how ('s|is) @it going|(what time|what day|how far|how long) (is|was|'s) @it|i mean @it <end>|keep @it up <end>"
  - "@it (sucks|stinks|says (here|there|on|in)|('s|has) been (a while|ages|(so |too )?long))"
stays:
  - ", <auxiliaries> (n't )?@\\w+ (not )?<end>"  # tag questions
  - "@(they|them) (both|all|each|two|three)|@it all"
  - "@(he|she|they|him|her|them) (who|whom|whose)"
  - "@(he|she|him|her|his|hers) (or|and) (he|she|him|her|his|hers)|(he|she|him|her|his|hers) (or|and) @(he|she|him|her|his|hers)"
  - "(the|all) (<numerals>|\\d+|both) of @them"
  - "(here|there|off|away) @\\w+ (is|was|are|were|goes|go|went|comes|come) <end>"
  - "(poor|lucky|silly|dear) @(him|her|them)|(gave|give|gives) (it|them) @\\w+"
  - "@(his|her|its|their) (own|every|°?majesty|°?highness|°?excellency|°?holiness|°honou?r|°?ladyship|°?lordship)"
  - "(do|does|did|done|doing|tr\\w+|at) @(his|her|its|their) (best|utmost|worst)"
  - "(ma[kd]\\w+|on|f[io]u?nd\\w*|work\\w*) @(his|her|its|their) way"
  - "(chang\\w+|up|los\\w+|h[eo]ld\\w*|t[ao]o?k\\w+) @(his|her|its|their) (minds?|temper|breath|time|toll|leave)"
  - "@them (guys|lot|folks)"
  - "@\\w+ (s|re|ve|ll|d)"
replaced:
  "@(he|him)": m nom
  "@she": f nom
  "@it": n nom
  "@(they|them)": p nom
  "@his": m poss
  "@hers": f poss
  "@its": n poss
  "@(their|theirs)": p poss
  "¶ @her <word>": f poss
  # `Her` is a possessive before a noun, unless the verb can take that noun as well.
  "(?<!who )(?<!that )(?!<double_objects> |than |as )<word> @her (?!<function_words> |<pasts> |<complements> |\\w+(ly|ed|ing) )<word>(?! <determiners> | <pronouns> )": f poss
  "(called|calls?|saw|sees?|found|finds?|left|got|took|takes?) @her (mother|father|mom|mum|dad|sister|brother|son|daughter|husband|keys|phone|bag|name|hand)": f poss
  "@her \\w{3,}(?<!fami)ly (<end>|<conjunctions>|<prepositions>)": f nom
  "@her": f nom poss
