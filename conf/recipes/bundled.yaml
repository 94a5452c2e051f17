# As `cpu`, deeper and for longer. Start one process on each of two cores.
version: 1
precision: int8
cache_gb: 3.0
model:
  encoder: {layers: 10}
  heads: {dropout: 0.15, treebank_scales: true}
  thresholds: {mention: 0.1, link: -0.5, doubt: 0.5}
encoder_training: {lora_optimizer: muon}
objective: {syntax_dropout: 0.3}
joint:
  steps: 9000
  excerpts: 0.1
  windows: 2
  batch: 2
  encoder_rate: 1.2e-3
  head_rate: 8.0e-4
  weight_decay: 0.1
  warmup: 0.02
  evaluations: 0
