# DFKI-Adapt (Anikina, Skachkova and Mokhova 2023, section 4.7), for a GPU.
# From the paper: mBERT, 100,000 joint steps, character embeddings, the rates and dropout, a frozen
# adapter while the encoder and heads are tuned on the group, and the hardest tenth again.
# It leaves epochs and adapter size to its baseline's files; those here are ours. The heads are
# Maverick's, not that baseline's.
version: 1
cache_gb: 16.0
checkpoint_seconds: 600
data: {dev_words: 10000}
model:
  encoder: {name: google-bert/bert-base-multilingual-cased, layers: null}
  heads: {characters: true, dropout: 0.4, syntax: false, treebank_embedding: false}
adapter: {layers: null}
encoder_training: {frozen_layers: 0, dropout: true}
objective: {mentions: predicted}
joint:
  encoder: full
  steps: 100000
  sampling_exponent: 1.0    # all treebanks simply pooled
  windows: 4
  encoder_rate: 1.0e-5
  head_rate: 2.0e-4
  evaluations: 20
  patience: 20
adapt: {epochs: 10, max_examples: null, windows: 4, adapter_rate: 2.0e-4, head_rate: 2.0e-4}
tune:
  encoder: full
  epochs: 10
  max_examples: null
  group_examples: 1.0
  hard_share: 0.1
  windows: 4
  encoder_rate: 1.0e-5
  head_rate: 2.0e-4
  evaluations: 10
