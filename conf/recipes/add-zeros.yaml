# Gives a model without a zero head one, by going on with its joint stage. Name the model with --from.
# The data should be all that it was trained on, or it forgets the rest.
version: 2
cache_gb: 2.0
encoder_training: {lora_optimizer: muon, lora_rank: 16}
objective: {syntax_dropout: 0.3}
joint:
  add_zero_head: true
  steps: 1100
  sampling_weights: {es_ancora: 2.5, cs_faust: 5, hu_korkor: 5, sl_senticoref: 0.5}
  excerpts: 0.1
  windows: 1
  batch: 3
  encoder_rate: 6.0e-4
  head_rate: 2.0e-4
  zero_head_rate: 1.5e-3
  weight_decay: 0.1
  warmup: 0.04
  evaluations: 0
# After a long joint stage, more of these two gains nothing.
adapt: {epochs: 2, max_examples: 16, batch: 2, adapter_rate: 3.0e-4, head_rate: 0.0}
tune: {epochs: 1, max_examples: 8, windows: 6, batch: 2, head_rate: 3.0e-5, stored_rank: 16}
calibrate: {fit: []}
