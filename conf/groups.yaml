# Treebanks that learn from each other, and stand in for one that a model was not trained on.
# A weight is how much a member counts for the others; a treebank always counts 1 for itself.
# The weights are judgements of size and annotation quality, not fitted values.
# A treebank that is not listed joins the group of its language. Where there is none, as for
# hbo_ptnk, hi_hdtb, ko_ecmt, la_coreflat and nl_openboek, a model that lacks it uses its joint part.
version: 1
groups:
  romance:
    es_ancora: 1.0
    ca_ancora: 1.0
    fr_democrat: 0.8
    fr_ancor: 0.4  # spoken
    fr_litbankfr: 0.4  # novels, and only some types of entity
  slavic:
    cs_pdt: 1.0
    cs_pcedt: 1.0
    pl_pcc: 1.0
    ru_rucor: 1.0
    cs_faust: 0.6
    cs_pdtsc: 0.6  # spoken
    lt_lcc: 0.5  # Baltic: Slavic is its nearest branch
  germanic:
    de_potsdamcc: 1.0
    en_gum: 1.0
    no_bokmaalnarc: 0.8
    no_nynorsknarc: 0.8
    de_parcorfull: 0.4  # small, and annotates few kinds of mention
    en_parcorfull: 0.4
    en_litbank: 0.4  # fiction, and only some types of entity
    en_fantasycoref: 0.4
  agglutinative:
    hu_szegedkoref: 1.0
    hu_korkor: 1.0
    tr_itcc: 0.8
  proiel:  # one scheme of annotation, and both hold the Gospels
    cu_proiel: 1.0
    grc_proiel: 1.0
