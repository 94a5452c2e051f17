# Every setting, with its default. A recipe in recipes/ overrides some; `key=value` on the command
# line overrides both.
version: 2                  # a recipe of version 1 defaults to no zero head and no bare zeros
seed: 0
precision: auto             # auto | bf16 | fp16 | fp32 | int8; auto takes bf16 where the hardware
                            # has it. On a CPU without, int8 is the fastest
stages: [joint, adapt, tune, calibrate]  # those to run, in this order; `generator` follows `joint`
from_bundled: false         # without --from, start from the bundled model, not a new one
checkpoint_seconds: 120
cache_gb: 2.0               # memory for each of two caches: frozen lower layers, frozen encodings

data:
  groups: null              # a groups.yaml of your own
  exclude: []               # treebanks or language codes to leave out of all training
  train_documents: null     # use only so many of each treebank, to imitate scarce data
  sample: 0                 # the seed that picks those documents
  held_out: 0.1             # share of documents that become the dev set where there is none
  dev_words: 2500           # per treebank, for early stopping
  calibration_words: null   # per treebank, for thresholds and scores.json; null is all of dev
  dev_zeros: predict        # with a zero head, dev is scored as since 2024 | keep its empty nodes
  zeros_on_verbs: [sl_senticoref]  # treebanks that mark a dropped subject as a mention on its verb

model:                      # with --from, this whole section is that model's
  encoder:
    name: FacebookAI/xlm-roberta-base  # a hub name, maybe with @REVISION, or a folder
    layers: 8               # keep only the lowest so many; null keeps all
    window: 512             # most subwords in one pass, if the encoder allows so many
    kept: []                # each layer's heads and neurons; only pruning sets them
  heads:
    mention_width: 160
    link_width: 256
    link_rank: 64           # of each antecedent scorer
    max_span: 128           # words in the longest mention that can be found
    dropout: 0.2
    link_loss: softmax      # softmax (over antecedents and none) | binary (cross-entropy)
    experts: true           # five scorers by pair category beside the shared one
    span_attention: false   # add the attention-weighted mean of a mention's words
    pair_features: true     # distance, string and head match, nesting, agreement
    modifier_features: false  # also whether two mentions of one noun differ in their other words
    shortlist: 32           # antecedents per mention that reach rescoring and decoding
    syntax: true            # UPOS, relations, morphology, head words, the tree
    treebank_embedding: true
    treebank_scales: false  # each treebank also scales and shifts the encoder's dimensions
    characters: false       # a character BiLSTM
    zeros: true             # a zero head, if a treebank of the data has zeros
  thresholds:               # until `calibrate` fits a treebank's own
    mention: 0.35           # a probability
    link: 0.0               # a logit that a link must beat
    doubt: 0.0              # weight of both mentions' log probability in that logit
    zero: 0.4               # a probability, for predicted zeros
    syntax: true            # whether prediction uses the input's tags and trees
    singletons: true        # whether it gives entities of one mention; fine-tuning follows its data
    confidence:             # Platt scaling of the reported probabilities; see joint.fit_confidence
      join: {slope: 1.0, bias: 0.0}
      start: {slope: 1.0, bias: 0.0}

adapter:                    # the shape of new adapters
  layers: 4                 # in the top so many layers; null in all
  width: 48

encoder_training:           # for stages whose `encoder` is lora or full
  frozen_layers: 4          # these lowest layers stay as they are, and unless 0 the embeddings too
  lora_rank: 32
  lora_optimizer: adamw     # adamw | muon; all other weights are always AdamW's
  dropout: false            # the encoder's own dropout

objective:
  mentions: mixed           # what the linker trains on: gold (teacher forcing) | predicted |
                            # mixed (predicted, and the gold ones that were missed)
  mention_cap: 0.4          # most predicted mentions per word; the best-scored stay
  syntax_dropout: 0.25      # probability that an example loses all its syntax
  column_dropout: 0.08      # probability that it loses each part, such as UPOS or the tree
  treebank_dropout: 0.1     # probability that it gets the neutral treebank embedding
  hidden_zeros: 0.6         # probability that its empty nodes are hidden, for the zero head
  bare_zeros: 0.6           # else, probability that they keep only their ID and DEPS
  dropped_pronouns: 0.3     # without zeros, in every third document: probability that its
                            # subject pronouns are taken out, for the zero head to find

joint:                      # the encoder and the heads, on all treebanks
  steps: 3000
  sampling_exponent: 0.5    # a treebank is drawn in proportion to its size to this power
  sampling_weights: {}      # and to its factor here, such as {hu_korkor: 2}
  add_zero_head: false      # with --from: give a model that has no zero head a new one
  add_modifier_features: false  # with --from: the same for model.heads.modifier_features
  link_threshold: null      # replaces model.thresholds.link, also that of a model named by --from
  excerpts: 0.0             # share of examples cut to a few sentences, as short texts are
  passages: 0.0             # share of examples that are a dozen everyday texts from passages/
  fit_confidence: false     # at the end, calibrate confidences on each dev set's first dev_words
  encoder: lora             # frozen | lora | full
  encoder_share: 1.0        # of the encoder's change, keep this much at the end: see training.md
  stored_rank: null         # with --from: cut the sum of the old and the new LoRA to this rank
  windows: 1                # encoder windows in an example
  batch: 1                  # examples in a step, over all processes
  encoder_rate: 7.0e-4
  head_rate: 1.0e-3
  zero_head_rate: null      # null for head_rate; a new zero head among trained heads needs more
  weight_decay: 0.01
  warmup: 0.04              # share of the stage; then the rates fall linearly to 0
  evaluations: 3            # on dev, evenly spread; the best weights are kept. 0 keeps the last
  patience: 3               # stop after so many evaluations without a better score

pruning:                    # with --from: first remove attention heads and neurons from its encoder
  keep: null                # the share of the unpruned layers' computing that stays
  examples: 300             # of one window, mixed as in the joint stage, to choose the units by

distillation:               # in the joint stage, learn from another model's probabilities
  teacher: null             # a model with the same subwords, by name, folder or hub id
  raw_text: null            # a file, folder or zip of text without annotation, for it to label
  raw_share: 0.5            # share of examples that come from that text
  gold_share: 0.0           # share of the treebanks' examples that it labels, in place of gold
  vector_weight: 0.0        # of a further loss on those examples: the error in its word vectors

adapt:                      # per treebank: an adapter, and the heads with it
  epochs: 3
  max_examples: 200         # ends the stage early on a large treebank; null for no bound
  adapter: train            # train (adding one if there is none) | frozen (using one if there is)
  encoder: frozen           # lora or full tunes the encoder for each treebank
  reset_mention_heads: false  # start the mention extractor afresh, for another span convention
  reset_link_heads: false
  group_examples: 0.0       # examples from the rest of the group, per example of its own
  hard_share: 0.0           # after each epoch, train again on this share of the documents
  hard_ranking: loss        # loss | loss_per_word | entropy
  stored_rank: null         # keep the heads' changes at this rank, to save space; null in 8 bits
  windows: 2
  batch: 1
  adapter_rate: 5.0e-4
  encoder_rate: 2.0e-4
  head_rate: 3.0e-4
  weight_decay: 0.01
  warmup: 0.06
  evaluations: 0
  patience: 3

tune:                       # per treebank: the heads, on whole documents; keys as in `adapt`
  epochs: 3
  max_examples: 150
  adapter: frozen
  encoder: frozen           # with the adapter frozen too, each window is encoded only once
  reset_mention_heads: false
  reset_link_heads: false
  group_examples: 0.2
  hard_share: 0.1
  hard_ranking: loss
  stored_rank: null
  windows: 24               # a longer document is trained on in parts of this size
  batch: 1
  adapter_rate: 2.0e-4
  encoder_rate: 1.0e-4
  head_rate: 2.0e-4
  weight_decay: 0.01
  warmup: 0.06
  evaluations: 0
  patience: 3

calibrate:                  # per treebank: scores on its dev set
  fit: [mention, link]      # of mention, link and zero; a few documents fit only noise

few_shot:                   # for fine-tuning: a run with a starting model and no joint stage
  start: joint              # a new treebank starts from: joint | best, on its training documents
  max_words: 0              # up to this size, cross-validation chooses, and dev nothing
  folds: 3
  words_seen: 40000         # such a treebank gets more adapt.epochs, to see about so many words,
  max_epochs: 12            # but no more than these

generator:                  # DFKI-MPrompt: mentions written by a frozen T5, for all treebanks
  name: google/mt5-base     # a hub name or a folder, of the T5 family; this one means @refs/pr/5
  prompt_tokens: 5          # tuned embeddings before the input
  lora_rank: null           # also tune LoRA of this rank on every matrix
  output: text              # text: `her dog (2-3) | ...`; indices: `2 3 | ...`
  max_tokens: 256           # of output, and of input: a longer sentence is read in parts
  constrained: false        # decode only real spans, in order
  mentions: replace         # replace the extractor's | add to them
  empty_sentences: false    # also train on sentences without mentions
  epochs: 5                 # 0 keeps the weights of --from, to decode in another way
  max_examples: null        # sentences
  batch: 1
  prompt_rate: 5.0e-5
  lora_rate: 2.0e-3
  weight_decay: 0.01
  warmup: 0.04
  evaluations: 0
  patience: 3
