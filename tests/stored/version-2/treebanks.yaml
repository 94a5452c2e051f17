version: 2
editions:
  2024: {dev: dev, test: test}
  2025: {dev: minidev, test: minitest}
treebanks:
  cs_faust: {language: cs, zeros: true}
  cu_proiel: {language: cu, editions: [2024, 2025], zeros: true, stand_ins: [cs_faust]}
  en_parcorfull: {language: en, editions: [2024]}
