# The first run of default-model: as `cpu`, deeper and for longer. Start one process on each of two cores.
#
# A second seed moves the mean dev score of a short run by 0.7. These gain no more than that, so they
# are left out: all 12 layers, LoRA of rank 96, label smoothing, weight averaging, flatter sampling,
# overlapping windows at prediction, and entity-level features. mBERT is 4.7 points below XLM-R.
version: 2
precision: int8
cache_gb: 3.0
model:
  encoder: {layers: 10}
  heads: {dropout: 0.15, treebank_scales: true, modifier_features: true}
  thresholds: {mention: 0.03, link: 0.0, doubt: 1.0}
encoder_training: {lora_optimizer: muon}
objective: {syntax_dropout: 0.3}
joint:
  steps: 9000
  excerpts: 0.1
  passages: 0.1
  fit_confidence: true
  windows: 2
  batch: 2
  encoder_rate: 1.2e-3
  encoder_share: 0.85
  head_rate: 8.0e-4
  weight_decay: 0.1
  warmup: 0.02
  evaluations: 0
# After so long a joint stage, more of these two gains nothing.
adapt: {epochs: 2, max_examples: 80, batch: 2, adapter_rate: 3.0e-4, head_rate: 0.0}
tune: {epochs: 1, max_examples: 48, batch: 2, head_rate: 3.0e-5, group_examples: 0.5, stored_rank: 48}
# Thresholds fitted to half of a dev set do worse on its other half than the shared ones, on eight of
# nine treebanks; though the shared ones were chosen on those dev sets too.
calibrate: {fit: []}
