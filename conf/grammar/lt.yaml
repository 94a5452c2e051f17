# Lithuanian. Model-written; docs/resolved-text.md explains the notation.
rules: declined
third: jis ji jie jos jo jų jam jai jiems joms jį ją juos jas juo ja jais jomis jame joje juose jose savo
we: mes mūsų mums mus mumis jumis
reflexives: savo save sau savęs savimi pats pati patys
other_pronouns: tai tas ta kas niekas kažkas ten čia kuris kuri kurie kurios kurio kurių kuriam kurį kurią
demonstratives: šis ši šie šios šio šių šiam šiai šį šią tas ta tie tos to tų
possessives: mano tavo mūsų jūsų jo jos jų
quantifiers: kiekvienas kiekviena joks jokia visi visos visas visa abu abi daug daugelis keli kelios
  keletas kai koks kokia toks tokia tokie kitas kita kiti kitos vienas viena dauguma nė
numerals: du dvi trys keturi keturios penki šeši septyni dešimt
prepositions: ant apie be dėl iki iš į link nuo pagal pas per po prie prieš su tarp už
of: iš
conjunctions: ir bei
subordinators: kad jog kuris kuri kurie kurios kurio kurių kuriam kurį kurią kur kai kada jei nes kaip
  o bet tačiau ar arba nei
copulas: yra buvo bus tapo esu esi nėra
naming: kaip vardu
existentials: ten čia kur
verbs: yra buvo bus nėra nebuvo esu esi gali turi
adverbs: ne net tik taip pat jau dar visada labai vakar šiandien rytoj tada paskui dabar labas
nouns:
  m: žmogus vyras berniukas tėvas sūnus brolis draugas gydytojas mokytojas prezidentas ministras šuo
    namas miestas dėdė vanduo akmuo
  f: moteris mergaitė mergina motina mama duktė dukra sesuo žmona draugė katė įmonė knyga šalis
    vyriausybė mokykla policija
  p: žmonės vaikai tėvai
noun_endings: '\w{2}(?:imas|ymas|ybė|tojas|toja|ininkas|cija)'
given_names: algis andrius antanas darius gintaras jonas juozas kazys linas lukas mantas marius
  matas mindaugas paulius petras rokas saulius tomas vytautas agnė aistė asta birutė daiva dalia
  eglė elena emilija greta ieva inga irena jurga kristina laura lina marija ona rasa rūta lietuva
  vilnius kaunas
name_endings: '\w{2}(?:auskas|evičius|avičius|ienė|aitė|iūtė)'
endings:
  m nom: '[aiy]s|[^a]us'
  f nom: '[aė]'
  mp nom: 'ai|iai'
  m gen: 'o|aus'
  f gen: '[oė]s'
  p gen: 'ų'
  m dat: 'ui'
  f dat: '[ae]i'
  p dat: 'ms'
  m acc: '[ąį]'
  f acc: '[ąę]'
  m ins: '(?<!a)u|umi'
stays:
  - "@\\w+ (pats|pati|patys|pačios|paties|pačių|pačiam|patį|abu|abi|visi|visos|visų|<numerals>|, kur\\w+)|(visi|abu|pats|pati) @\\w+"
  - "@(jis|ji) (ar|arba) (jis|ji)|(jis|ji) (ar|arba) @\\w+"
replaced:
  "@jis": m nom
  "@ji": f nom
  "@jie": mp nom
  "@jo": m gen
  "@jos": f gen
  "@jų": p gen
  "@jam": m dat
  "@jai": f dat
  "@(jiems|joms)": p dat
  "@jį": m acc
  "@ją": f acc
  "su @juo": m ins
