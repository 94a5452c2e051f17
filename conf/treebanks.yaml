# The editions of the shared task, and their treebanks. A complete submission covers its edition's.
# Any other treebank works too: its language is the part of its name before the underscore.
#
#   zeros      The treebank marks dropped pronouns as empty nodes, which since 2024 must be predicted.
#   stand_ins  These serve it, the first that a model has, if the model has none of its group.
#              Unlike a group, they do not serve its language, and it does not learn from them.
version: 2
editions:  # with the names of their dev and test splits
  2023: {dev: dev, test: test}  # CorefUD 1.1
  2024: {dev: dev, test: test}  # CorefUD 1.2
  2025: {dev: minidev, test: minitest}  # CorefUD 1.3
  2026: {dev: minidev, test: minitest}  # CorefUD 1.4
treebanks:
  ca_ancora: {language: ca, editions: [2023, 2024, 2025, 2026], zeros: true}
  cs_faust: {language: cs, zeros: true}  # in the bundled model, and in no edition
  cs_pcedt: {language: cs, editions: [2023, 2024, 2025, 2026], zeros: true}
  cs_pdt: {language: cs, editions: [2023, 2024, 2025, 2026], zeros: true}
  cs_pdtsc: {language: cs, editions: [2026], zeros: true}
  cu_proiel:
    language: cu
    editions: [2024, 2025, 2026]
    zeros: true
    stand_ins: [cs_pdt, pl_pcc, cs_faust]  # Slavic, and with zeros, which ru_rucor lacks
  de_parcorfull: {language: de, editions: [2023, 2024]}
  de_potsdamcc: {language: de, editions: [2023, 2024, 2025, 2026]}
  en_fantasycoref: {language: en, editions: [2026]}
  en_gum: {language: en, editions: [2023, 2024, 2025, 2026]}  # its empty nodes are ellipses
  en_litbank: {language: en, editions: [2024, 2025, 2026]}
  en_parcorfull: {language: en, editions: [2023, 2024]}
  es_ancora: {language: es, editions: [2023, 2024, 2025, 2026], zeros: true}
  fr_ancor: {language: fr, editions: [2025, 2026]}
  fr_democrat: {language: fr, editions: [2023, 2024, 2025, 2026]}
  fr_litbankfr: {language: fr, editions: [2026]}
  grc_proiel:
    language: grc
    editions: [2024, 2025, 2026]
    zeros: true
    stand_ins: [es_ancora, ca_ancora]  # they too have articles, and drop their subjects
  hbo_ptnk: {language: hbo, editions: [2024, 2025, 2026]}
  hi_hdtb: {language: hi, editions: [2025, 2026]}
  hu_korkor: {language: hu, editions: [2023, 2024, 2025, 2026], zeros: true}
  hu_szegedkoref: {language: hu, editions: [2023, 2024, 2025, 2026], zeros: true}
  ko_ecmt: {language: ko, editions: [2025, 2026]}
  la_coreflat: {language: la, editions: [2026]}
  lt_lcc: {language: lt, editions: [2023, 2024, 2025, 2026]}
  nl_openboek: {language: nl, editions: [2026]}
  no_bokmaalnarc: {language: "no", editions: [2023, 2024, 2025, 2026]}
  no_nynorsknarc: {language: "no", editions: [2023, 2024, 2025, 2026]}
  pl_pcc: {language: pl, editions: [2023, 2024, 2025, 2026], zeros: true}
  ru_rucor: {language: ru, editions: [2023, 2024, 2025, 2026]}
  tr_itcc: {language: tr, editions: [2023, 2024, 2025, 2026], zeros: true}
