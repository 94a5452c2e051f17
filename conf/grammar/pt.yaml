# Portuguese. Model-written; docs/resolved-text.md explains the notation.
rules: romance
third: ele ela eles elas dele dela deles delas nele nela neles nelas o a os as lo la los las lhe lhes
  seu sua seus suas
we: nós nos nosso nossa nossos nossas vós vos vosso vossa vocês connosco conosco
reflexives: se si consigo
other_pronouns: que quem qual cujo cuja onde isto isso aquilo este esta esse essa alguém ninguém algo
  nada tudo
articles: o a os as
demonstratives: este esta estes estas esse essa esses essas aquele aquela aqueles aquelas
possessives: meu minha meus minhas teu tua teus tuas seu sua seus suas nosso nossa nossos nossas
indefinites: {um: o, uma: a, uns: os, umas: as}
quantifiers: nenhum nenhuma cada todo toda todos todas algum alguma alguns algumas vários várias muitos
  muitas muita poucos poucas ambos ambas outro outra outros outras qualquer tal tais qual quais
  quantos maioria mesmo mesma mais
  nem
numerals: dois duas três quatro cinco seis sete oito nove dez
prepositions: a após até com contra de desde durante em entre para perante por segundo sem sob sobre
of: de
contractions: {ao: a o, aos: a os, à: a a, às: a as, do: de o, da: de a, dos: de os, das: de as,
  "no": em o, na: em a, nos: em os, nas: em as, pelo: por o, pela: por a, pelos: por os, pelas: por as,
  num: em um, numa: em uma, deste: de este, desta: de esta, desse: de esse, dessa: de essa,
  neste: em este, nesta: em esta, nesse: em esse, nessa: em essa, dele: de ele, dela: de ela,
  deles: de eles, delas: de elas, nele: em ele, nela: em ela, neles: em eles, nelas: em elas}
conjunctions: e
subordinators: que quem qual quais cujo cuja cujos cujas onde quando como se porque embora mas ou nem
  enquanto
copulas: sou és é somos são era eram foi foram será seria sido ser seja parece tornou-se
naming: como chama chamo chamado chamada chama-se
existentials: onde aqui vez
verbs: sou é são era eram foi foram será seria tem têm tinha tinham há havia está estão estava pode vai
adverbs: não nunca também só apenas já ainda sempre muito tão hoje ontem amanhã agora depois então olá oi
nouns:
  m: homem rapaz menino pai filho irmão marido tio amigo rei senhor sr. dom presidente
  f: mulher rapariga menina mãe filha irmã esposa tia amiga rainha senhora sra. dona empresa
noun_endings: '\w{3}(?:ção|ções|dade|dades|mento|ismo)'
articled_names: brasil china rússia índia alemanha europa japão argentina ucrânia eua onu ue
genders:
  m: o um este esse aquele meu teu seu nosso
  f: a uma esta essa aquela minha tua sua nossa
  mp: os uns estes esses aqueles meus teus seus nossos
  fp: as umas estas essas aquelas minhas tuas suas nossas
words:
  leads: querido querida caro cara prezado prezada pobre obrigado obrigada
  titles: dom dona
  indefinite: pouco par tal certo certa monte outro outra só
  relatives: que cujo cuja onde
stays:
  - "@\\w+ (mesmo|mesma|mesmos|mesmas|próprio|própria|próprios|próprias|<numerals>|todos|todas)|(todos|todas|entre|ambos) @(eles|elas)"
  - "@(ele|ela) ou (ele|ela)|(ele|ela) ou @(ele|ela)"
  - "(o|os|as|\\S+-l?[oa]s?) (<word> ){0,2}a @el[ea]s?"
replaced:
  "<prepositions> @ele|@[dn]ele": m obj
  "<prepositions> @ela|@[dn]ela": f obj
  "<prepositions> @eles|@[dn]eles": mp obj
  "<prepositions> @elas|@[dn]elas": fp obj
  "@ele": m nom
  "@ela": f nom
  "@eles": mp nom
  "@elas": fp nom
joins:
  "de ([oa]s?|(?:est|ess|aquel)[ea]s?) ": "d\\1 "
  "em ([oa]s?|(?:est|ess|aquel)[ea]s?) ": "n\\1 "
  "por ([oa]s?) ": "pel\\1 "
  "a (os?) ": "a\\1 "
  "a a(s?|quel[ea]s?) ": "à\\1 "
subjects:
  proclitics: não já nunca também me te se nos lhe lhes o a os as
  auxiliaries: tem têm tinha tinham é são era eram foi foram será está estão estava estavam vai vão
    tenho temos sou és somos estou estamos vou vamos fui
  others: '\w+(?:mos|ei|ste|(?<!vei)(?<!ã)o|(?<!fo)(?<!va)(?<!sa)i|s(?<!quis)(?<!pôs))(?:-\w+)?|sou|estou|vou|dou|fiz|tive|estive'
  verbs:
    'tem|vem|\w+ém': m f
    '\w+(?:m|ão)(?:-\w+)?': p
    '(?:\w+[aeuáêz]|é|foi|vai|sai|quer|veio|quis|pôs)(?:-\w+)?': m f
  stays:
    - "(onde|como|quanto|qual|<prepositions>|<verbs>) @\\S+|¶ o que @\\S+|@(há|havia|houve|chove)"
    - "@(não )?(é|era|foi|será) (<adverbs> )*(tarde|cedo|hora|verdade|que|<word> (que|\\w+[aei]r))|@(faz|está|estava) (<adverbs> )*(frio|calor|sol)"
