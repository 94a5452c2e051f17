# Goes on with the joint stage of a model, which now also learns from the large model's reading of raw
# text. Name the model with --from, and the text with distillation.raw_text. fast-model ends with it.
version: 2
stages: [joint]
seed: 1
distillation: {teacher: large, raw_share: 0.6, vector_weight: 8.0}
encoder_training: {frozen_layers: 0, lora_rank: 64, lora_optimizer: muon}
objective: {syntax_dropout: 0.15}  # the raw text has no syntax anyway
joint:
  steps: 2100
  sampling_weights:
    {cs_faust: 2, da_cdt: 0.6, de_corefpro: 1.5, de_potsdamcc: 1.5, en_litbank: 0.5, es_ancora: 1.3,
     hi_hdtb: 0.5, hu_korkor: 2, nl_openboek: 0.5, no_bokmaalnarc: 1.4, no_nynorsknarc: 1.4,
     sl_senticoref: 0.25}
  excerpts: 0.08
  passages: 0.12
  link_threshold: -0.5
  fit_confidence: true
  windows: 2
  batch: 4
  encoder_rate: 1.0e-3
  head_rate: 4.0e-4
  stored_rank: 64
  weight_decay: 0.1
  warmup: 0.02
  evaluations: 0
