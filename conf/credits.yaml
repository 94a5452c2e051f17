# Who made what a model is made from, and under which terms. Model cards and `crac info` show this.
# A licence is its id on the Hugging Face hub. Whatever has none here is shown as unknown.
version: 1

# A corpus is recognised by its train file's official name, or by one of its checksums: the first
# digits of its `train` value in a run.json.
corpora:
  cs_faust:
    title: PDT-C, the Faust part
    authors: Hajič et al.
    licence: cc-by-nc-sa-4.0
    checksums: ["93740dd7adbf4b21"]
  da_cdt:
    title: Copenhagen Dependency Treebanks
    authors: Buch-Kromann et al.
    note: &cdt Under MIT and Creative Commons terms; see the corpus for which.
    checksums: ["277b9ea61ae2ca16"]
  de_corefpro:
    title: Corefpro
    authors: Grishina, Stede
    licence: cc-by-nc-sa-4.0
    checksums: ["89659aae5a428025"]
  de_gerdracor:
    title: GerDraCor-Coref
    authors: Pagel, Reiter
    licence: cc0-1.0
    checksums: ["3adf41af3e76c028"]
  de_parcorfull:
    title: ParCorFull
    authors: Lapshinova-Koltunski, Hardmeier, Krielke
    licence: cc-by-nc-4.0
    checksums: ["0dc83bb8462a0c2d"]
  de_potsdamcc:
    title: Potsdam Commentary Corpus
    authors: Stede, Bourgonje et al.
    licence: cc-by-nc-sa-4.0
    checksums: ["45022bec310dbf4f"]
  en_gum:
    title: GUM
    authors: Zeldes et al.
    licence: cc-by-nc-sa-4.0
    checksums: ["803022093b9ac9f8", "ad2fe0b8f0e09014"]
  en_litbank:
    title: LitBank
    authors: Bamman, Lewke, Mansoor
    licence: cc-by-4.0
    note: &overlap Unless its train set was the official one, it may hold official dev and test documents.
    checksums: ["0e3946c199413865", "f9d8722f6af4724c"]
  en_parcorfull:
    title: ParCorFull
    authors: Lapshinova-Koltunski, Hardmeier, Krielke
    licence: cc-by-nc-4.0
    checksums: ["ed9a842b420beb32"]
  es_ancora:
    title: AnCora
    authors: Taulé, Martí, Recasens
    licence: cc-by-4.0
    checksums: ["7f77399529ae05ac"]
  fr_ancor:
    title: ANCOR
    authors: Muzerelle et al.; prepared by Oberle
    licence: cc-by-nc-sa-4.0
    note: *overlap
    checksums: ["de5948f45a11cede"]
  fr_democrat:
    title: Democrat
    authors: Landragin et al.; Lattice; prepared by Oberle
    licence: cc-by-sa-4.0
    note: *overlap
    checksums: ["aeb9447fd97ea485", "4f796a88cb8eee84"]
  hi_hdtb:
    title: HDTB
    authors: Mujadia, Gupta, Sharma
    licence: cc-by-nc-sa-4.0
    checksums: ["1b337fad7cb43e20"]
  hu_korkor:
    title: KorKor
    authors: Vadász
    licence: cc-by-4.0
    checksums: ["7fcab3b720a6fc38"]
  it_cdt:
    title: Copenhagen Dependency Treebanks
    authors: Buch-Kromann et al.
    note: *cdt
    checksums: ["4ffe729fa526f46c"]
  nl_openboek:
    title: OpenBoek
    authors: van Cranenburgh, van Noord
    licence: cc-by-4.0
    note: *overlap
    checksums: ["9c4964ce51784bec"]
  no_bokmaalnarc:
    title: NARC
    authors: Mæhlum, Haug et al.
    licence: cc-by-sa-4.0
    checksums: ["8f95fb575cd9348b"]
  no_nynorsknarc:
    title: NARC
    authors: Mæhlum, Haug et al.
    licence: cc-by-sa-4.0
    checksums: ["54de0d419e11e879"]
  raw_text:
    title: NTREX, ELTeC, TED-MDB, Wikinews, Wikipedia, Klexikon, 10kGNAD, OneStopEnglish, NerKor, UD
    authors: the authors and compilers of these collections
    note: Under Creative Commons licences, some non-commercial, or in the public domain.
    checksums: ["8707bc4cc43affb5"]
  ru_rucor:
    title: RuCor
    authors: Toldova et al.
    licence: cc-by-sa-4.0
    checksums: ["5f842bedba931125"]
  sl_senticoref:
    title: SentiCoref
    authors: Žitnik et al.
    licence: cc-by-sa-4.0
    checksums: ["a90989052488f5d9"]

# Those of conf/passages. They add no terms to a model.
passages:
  title: crac's everyday passages
  authors: model-written and model-labelled

# As their own cards on the hub state them.
pretrained:
  FacebookAI/xlm-roberta-base: mit
  FacebookAI/xlm-roberta-large: mit
  google-bert/bert-base-multilingual-cased: apache-2.0
  google/flan-t5-small: apache-2.0

# Bundled models that came without a provenance.json, by the fingerprint of their shared weights.
releases:
  "326f3c3757b29590": {title: crac-default (2b75ba5), licence: cc-by-nc-sa-4.0}
  "90028061b46e5327": {title: crac-default (0a7e897), licence: cc-by-nc-sa-4.0}
