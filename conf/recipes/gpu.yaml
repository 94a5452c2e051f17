# A large encoder, fully fine-tuned, for a whole CorefUD release on one GPU or several. Not yet run
# at that scale: the encoder's rate is a usual one for its size, and the heads are as in `bundled`.
version: 2
cache_gb: 16.0
checkpoint_seconds: 600
data: {dev_words: 10000}
model:
  encoder: {name: FacebookAI/xlm-roberta-large, layers: null}
  heads: {dropout: 0.15, treebank_scales: true}
  thresholds: {mention: 0.03, link: 0.0, doubt: 1.0}
adapter: {layers: 8}
encoder_training: {frozen_layers: 0, dropout: true}
objective: {syntax_dropout: 0.3}
joint:
  encoder: full
  steps: 30000
  excerpts: 0.1
  windows: 2
  batch: 4
  encoder_rate: 1.0e-5
  head_rate: 5.0e-4
  evaluations: 15
  patience: 15  # the rate is still high for most of the stage, so a pause says little
# After a long joint stage these two soon overfit, so dev may keep the weights they start from.
adapt: {epochs: 1, max_examples: 2000, batch: 2, adapter_rate: 2.0e-4, head_rate: 3.0e-5, evaluations: 2}
tune: {epochs: 1, max_examples: 2000, batch: 2, head_rate: 1.0e-4, evaluations: 2}
calibrate: {fit: [link]}
