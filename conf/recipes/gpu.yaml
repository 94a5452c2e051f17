# The whole encoder, fully fine-tuned, for one GPU or several. Not yet run on a GPU: the rates
# are the usual ones for full fine-tuning, and the other choices are those of `cpu`.
version: 1
cache_gb: 16.0
checkpoint_seconds: 600
data: {dev_words: 10000}
model:
  encoder: {layers: null}
adapter: {layers: null}
encoder_training: {frozen_layers: 0, dropout: true}
joint:
  encoder: full
  steps: 30000
  windows: 2
  batch: 4
  encoder_rate: 2.0e-5
  head_rate: 5.0e-4
  evaluations: 15
  patience: 6
adapt: {max_examples: 4000, batch: 2, adapter_rate: 2.0e-4, head_rate: 1.0e-4}
tune: {max_examples: 4000, head_rate: 1.0e-4}
