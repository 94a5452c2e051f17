# One run of large-model, of about two and a half hours of one core. Each further run starts
# `--from` the last, with another seed, and merges its LoRA into the stored one.
version: 2
stages: [joint]
cache_gb: 4.0
model:
  encoder: {name: FacebookAI/xlm-roberta-large, layers: 18}
  heads: {dropout: 0.15, treebank_scales: true, modifier_features: true}
  thresholds: {mention: 0.03, link: -0.5, doubt: 1.0}
adapter: {layers: 6}
encoder_training: {frozen_layers: 10, lora_optimizer: muon}
objective: {syntax_dropout: 0.3}
joint:
  steps: 1700
  excerpts: 0.1
  passages: 0.15
  stored_rank: 64
  windows: 2
  batch: 2
  encoder_rate: 1.0e-3
  head_rate: 8.0e-4
  weight_decay: 0.1
  warmup: 0.03
  evaluations: 0
