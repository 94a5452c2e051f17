# Italian. Model-written; docs/resolved-text.md explains the notation.
rules: romance
third: "lui lei egli ella esso essa essi esse loro lo la l' li le gli ne suo sua suoi sue glielo gliela"
we: noi ci voi vi nostro nostra nostri nostre vostro vostra vostri vostre
reflexives: si sé proprio propria propri proprie
other_pronouns: "che cui chi quale ciò questo questa quello quella questi quelli qualcuno nessuno
  niente nulla qualcosa ognuno c'"
articles: "il lo la l' i gli le"
demonstratives: "questo questa questi queste quest' quel quello quella quei quegli quelle quell'"
possessives: mio mia tuo tua suo sua nostro nostra vostro vostra
indefinites: {un: il, uno: lo, una: la, "un'": la}
quantifiers: nessun nessuna nessuno ogni ciascun ciascuno tutto tutta tutti tutte qualche alcuni alcune
  molti molte molta pochi poche tanti tante vari varie diversi entrambi entrambe altro altra altri
  altre qualsiasi tale tali quale quali quanti stesso stessa più
  neanche nemmeno
numerals: due tre quattro cinque sette otto nove dieci
prepositions: "a ad con contro da di d' dopo durante fra in per presso secondo senza sopra sotto su tra
  verso"
of: "di d'"
contractions: {al: a il, allo: a lo, alla: a la, "all'": "a l'", ai: a i, agli: a gli, alle: a le,
  dal: da il, dallo: da lo, dalla: da la, "dall'": "da l'", dai: da i, dagli: da gli, dalle: da le,
  del: di il, dello: di lo, della: di la, "dell'": "di l'", dei: di i, degli: di gli, delle: di le,
  nel: in il, nello: in lo, nella: in la, "nell'": "in l'", nei: in i, negli: in gli, nelle: in le,
  sul: su il, sullo: su lo, sulla: su la, "sull'": "su l'", sui: su i, sugli: su gli, sulle: su le}
conjunctions: e ed
subordinators: che cui quale quali dove quando come se perché ma o né mentre
copulas: sono sei è siamo era erano fu furono sarà sarebbe stato stata essere sia diventa diventato
  diventata sembra
naming: come chiama chiamo chiamato chiamata
existentials: "c' ci dove dov' ecco"
verbs: sono è era erano fu furono sarà sarebbe ha hanno ho aveva avevano sta stava può deve si
adverbs: non mai anche neanche solo soltanto già ancora sempre molto così oggi ieri domani ora poi
  allora ciao
nouns:
  m: uomo ragazzo bambino padre figlio fratello marito zio amico re signore signor presidente
  f: donna ragazza bambina madre figlia sorella moglie zia amica regina signora azienda auto
noun_endings: '\w{3}(?:zione|zioni|ità|mento|ismo)'
articled_names: italia francia germania spagna inghilterra svizzera cina russia india europa africa
  asia america polonia grecia turchia ucraina siria austria australia sicilia sardegna toscana onu ue
genders:
  m: il lo un uno questo quel quello mio tuo suo nostro vostro
  f: "la una un' questa quella mia tua sua nostra vostra"
  m f: "l' quest' quell'"
  mp: i gli questi quei quegli
  fp: le queste quelle
words:
  leads: caro cara povero povera grazie gentile buongiorno
  titles: don papa
  indefinite: "po' paio tale certo certa sacco altro altra solo sola"
  relatives: che dove
stays:
  - "@\\w+ (stesso|stessa|stessi|stesse|solo|sola|soli|<numerals>|tutti|tutte|che)|(tutti|tutte|tra|fra) (di )?@(loro|essi|esse)"
  - "@(lui|lei) o (lui|lei)|(lui|lei) o @(lui|lei)|(beato|beata|povero|povera) @\\w+"
  # These prepositions take `di` only before a pronoun.
  - "(senza|dopo|contro|verso|sopra|sotto|dietro|dentro|presso|su|tra|fra) di @\\w+"
  - "<prepositions> @loro (?!<function_words> )<word>"
replaced:
  "<prepositions> @(lui|esso)": m obj
  "<prepositions> @(lei|essa)": f obj
  "<prepositions> @(loro|essi)": p obj
  "<prepositions> @esse": fp obj
  "@(lui|egli|esso)": m nom
  "@(lei|ella|essa)": f nom
  "@essi": mp nom
  "@esse": fp nom
  "(¶|<end>|e|ma|che|se|quando|perché|mentre) @loro (non|si|<verbs>|\\w+no)": p nom
joins:
  "(?:di|d') il ": "del "
  "(?:di|d') (i|gli) ": "de\\1 "
  "(?:di|d') (l[oae] |l['’])": "del\\1"
  "in il ": "nel "
  "in (i|gli) ": "ne\\1 "
  "in (l[oae] |l['’])": "nel\\1"
  "(a|da|su)d? il ": "\\1l "
  "(a|da|su)d? (i|gli) ": "\\1\\2 "
  "(a|da|su)d? (l[oae] |l['’])": "\\1l\\2"
  "(a|e)d (?![AEae])": "\\1 "
  "d' ": "di "
subjects:
  proclitics: "non mi ti si ci vi lo la li le gli ne l' me te se ce ve glielo gliela"
  auxiliaries: ha hanno aveva avevano avrà avrebbe è sono era erano fu furono sarà sarebbe sta stava
    stanno viene venne ho hai abbiamo avete sei siamo siete sto ero avevo
  others: '\w+(?:iamo|mmo|vamo|ete|ate|ite|sti|i|rò|(?<!n)(?<!er)o)|ho|sono|ero|\w+[aei]re'
  verbs:
    '\w+(?:no|ero)': p
    '\w+[aeòàì]|è|fu|può': m f
  stays:
    - "(cosa|chi|dove|come|quanto|quale|<prepositions>|<verbs>|c') @\\S+|@(bisogna|piove|c')"
    - "@(non )?(mi|ti|gli|le|ci|vi) (piac|serv|manc|interess|sembr|dispiac)\\w+|@(non )?(fa|faceva) (<adverbs> )*(freddo|caldo|buio|bello)"
    - "@(non )?(è|era|sarà) (<adverbs> |troppo )*(tardi|presto|ora|vero|meglio|<word> (che|\\w+[aei]re))"
