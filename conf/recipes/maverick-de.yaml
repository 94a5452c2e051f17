# Maverick for German (Petersen-Frey, Hatzel and Biemann 2025, section 4.2), for a large GPU:
# one model for one corpus, whole documents, binary cross-entropy, no teacher forcing, no features,
# thresholds of 0.5. The paper trains for up to 300 epochs, 3 of them warm-up, and stops early;
# `tune` is the stage that counts in epochs. Head sizes and patience are ours.
version: 1
stages: [tune]
checkpoint_seconds: 900
data: {dev_words: 200000}
model:
  encoder: {name: LSX-UniWue/ModernGBERT_1B, layers: null, window: 8192}
  heads:
    mention_width: 1024
    link_width: 1024
    link_rank: 512
    link_loss: binary
    pair_features: false
    syntax: false
    treebank_embedding: false
  thresholds: {mention: 0.5, link: 0.0}
encoder_training: {frozen_layers: 0, dropout: true}
objective: {mentions: predicted}
tune:
  encoder: full
  epochs: 300
  max_examples: null
  group_examples: 0.0
  hard_share: 0.0
  windows: 1
  encoder_rate: 1.0e-5
  head_rate: 2.0e-4
  weight_decay: 1.0e-3
  warmup: 0.01
  evaluations: 300
  patience: 20
