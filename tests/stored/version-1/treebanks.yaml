# The treebanks of CorefUD 1.1, which a complete submission covers, with their languages.
# Any other treebank works too: its language is the part of its name before the underscore.
version: 1
treebanks:
  ca_ancora: {language: ca}
  cs_pcedt: {language: cs}
  cs_pdt: {language: cs}
  de_parcorfull: {language: de}
  de_potsdamcc: {language: de}
  en_gum: {language: en}
  en_parcorfull: {language: en}
  es_ancora: {language: es}
  fr_democrat: {language: fr}
  hu_korkor: {language: hu}
  hu_szegedkoref: {language: hu}
  lt_lcc: {language: lt}
  no_bokmaalnarc: {language: "no"}
  no_nynorsknarc: {language: "no"}
  pl_pcc: {language: pl}
  ru_rucor: {language: ru}
  tr_itcc: {language: tr}
