# The last two runs of default-model. It prunes the model that --from names, distils the large model
# into it on distillation.raw_text, and trains the adapters. Start one process on each of two cores.
version: 2
seed: 1
cache_gb: 0.5
data: {exclude: [hi], calibration_words: 2500}
pruning: {keep: 0.62, examples: 240}
distillation: {teacher: large, raw_share: 0.65, vector_weight: 8.0}
encoder_training: {frozen_layers: 2, lora_rank: 64, lora_optimizer: muon}
objective: {syntax_dropout: 0.15}  # the raw text has no syntax anyway
joint:
  steps: 1300
  sampling_weights:
    {cs_faust: 2, da_cdt: 0.6, de_corefpro: 1.5, de_potsdamcc: 1.5, en_litbank: 0.5, es_ancora: 1.3,
     hu_korkor: 2, nl_openboek: 0.5, no_bokmaalnarc: 1.4, no_nynorsknarc: 1.4, sl_senticoref: 0.25}
  excerpts: 0.08
  passages: 0.12
  link_threshold: -0.5
  fit_confidence: true
  windows: 2
  batch: 6
  encoder_rate: 8.0e-4
  head_rate: 3.0e-4
  stored_rank: 64
  weight_decay: 0.1
  warmup: 0.02
  evaluations: 0
# After a long joint stage, more of these two gains nothing.
adapt: {epochs: 2, max_examples: 16, batch: 2, adapter_rate: 3.0e-4, head_rate: 0.0}
tune: {epochs: 1, max_examples: 8, windows: 6, batch: 2, head_rate: 3.0e-5, stored_rank: 16}
calibrate: {fit: []}
