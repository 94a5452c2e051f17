version: 2
seed: 0
precision: fp32
stages:
- joint
from_bundled: false
checkpoint_seconds: 0.0
cache_gb: 2.0
data:
  groups: null
  exclude: []
  train_documents: null
  sample: 0
  held_out: 0.1
  dev_words: 2500
  calibration_words: null
  zeros_on_verbs:
  - sl_senticoref
  dev_zeros: predict
model:
  encoder:
    name: encoder
    layers: null
    window: 512
    kept:
    - heads: '0x3'
      neurons: '0xffffffffffff'
    - heads: '0x2'
      neurons: '0xffffffffffff'
    - heads: '0x1'
      neurons: '0xffffffffffff'
  heads:
    mention_width: 8
    link_width: 8
    link_rank: 4
    max_span: 128
    dropout: 0.0
    link_loss: softmax
    experts: true
    span_attention: false
    pair_features: true
    shortlist: 32
    syntax: true
    treebank_embedding: true
    characters: false
    treebank_scales: false
    zeros: false
    modifier_features: false
  thresholds:
    mention: 0.35
    link: 0.0
    doubt: 0.0
    zero: 0.4
    syntax: true
    singletons: true
    confidence:
      join:
        slope: 1.0
        bias: 0.0
      start:
        slope: 1.0
        bias: 0.0
adapter:
  layers: 4
  width: 48
encoder_training:
  frozen_layers: 4
  lora_rank: 32
  lora_optimizer: adamw
  dropout: false
objective:
  mentions: mixed
  mention_cap: 0.4
  syntax_dropout: 0.25
  column_dropout: 0.08
  treebank_dropout: 0.1
  hidden_zeros: 0.6
  bare_zeros: 0.6
  dropped_pronouns: 0.3
joint:
  batch: 2
  weight_decay: 0.01
  warmup: 0.04
  evaluations: 0
  patience: 3
  encoder: frozen
  windows: 1
  encoder_rate: 0.0007
  head_rate: 0.001
  steps: 6
  sampling_exponent: 0.5
  sampling_weights: {}
  add_zero_head: false
  add_modifier_features: false
  link_threshold: -0.5
  zero_head_rate: null
  excerpts: 0.0
  passages: 0.0
  fit_confidence: false
  stored_rank: null
  encoder_share: 1.0
pruning:
  keep: null
  examples: 300
distillation:
  teacher: null
  raw_text: null
  raw_share: 0.5
  gold_share: 0.0
  vector_weight: 0.0
adapt:
  batch: 1
  weight_decay: 0.01
  warmup: 0.06
  evaluations: 0
  patience: 3
  encoder: frozen
  windows: 2
  encoder_rate: 0.0002
  head_rate: 0.0003
  epochs: 3
  max_examples: 200
  adapter: train
  adapter_rate: 0.0005
  reset_mention_heads: false
  reset_link_heads: false
  group_examples: 0.0
  hard_share: 0.0
  hard_ranking: loss
  stored_rank: null
tune:
  batch: 1
  weight_decay: 0.01
  warmup: 0.06
  evaluations: 0
  patience: 3
  encoder: frozen
  windows: 24
  encoder_rate: 0.0001
  head_rate: 0.0002
  epochs: 3
  max_examples: 150
  adapter: frozen
  adapter_rate: 0.0002
  reset_mention_heads: false
  reset_link_heads: false
  group_examples: 0.2
  hard_share: 0.1
  hard_ranking: loss
  stored_rank: null
calibrate:
  fit:
  - mention
  - link
few_shot:
  start: joint
  max_words: 0
  folds: 3
  words_seen: 40000
  max_epochs: 12
generator:
  name: google/mt5-base
  prompt_tokens: 5
  lora_rank: null
  output: text
  max_tokens: 256
  constrained: false
  mentions: replace
  batch: 1
  weight_decay: 0.01
  warmup: 0.04
  evaluations: 0
  patience: 3
  empty_sentences: false
  epochs: 5
  max_examples: null
  prompt_rate: 5.0e-05
  lora_rate: 0.002
