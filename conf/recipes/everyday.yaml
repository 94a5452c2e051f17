# Goes on with the joint stage of a model, with everyday passages among the treebanks' examples.
# Name the model with --from. The data should hold all that it was trained on, or it forgets the rest.
version: 2
cache_gb: 3.0
encoder_training: {lora_optimizer: muon}
objective: {syntax_dropout: 0.35}
joint:
  add_modifier_features: true
  fit_confidence: true
  steps: 800
  passages: 0.3
  sampling_weights:
    {cs_faust: 2.5, da_cdt: 0.6, de_corefpro: 2.5, de_potsdamcc: 2, en_litbank: 0.5, hu_korkor: 2,
     it_cdt: 1.5, sl_senticoref: 0.25}
  excerpts: 0.1
  windows: 2
  batch: 4
  encoder_rate: 6.0e-4
  head_rate: 2.5e-4
  stored_rank: 64
  weight_decay: 0.1
  warmup: 0.04
  evaluations: 0
# After a long joint stage, more of these two gains nothing.
adapt: {epochs: 2, max_examples: 16, batch: 2, adapter_rate: 3.0e-4, head_rate: 0.0}
tune: {epochs: 1, max_examples: 8, windows: 6, batch: 2, head_rate: 3.0e-5, stored_rank: 16}
calibrate: {fit: []}
