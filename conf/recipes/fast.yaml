# Prunes a model to a quarter, and trains it on. Without --from, that is the default model. In
# fast-model, the recipe `distil` follows it.
version: 2
stages: [joint]
from_bundled: true
pruning: {keep: 0.25, examples: 220}
encoder_training: {frozen_layers: 0, lora_rank: 64, lora_optimizer: muon}
objective: {syntax_dropout: 0.3}
joint:
  steps: 1800
  sampling_weights:
    {cs_faust: 2, da_cdt: 0.6, de_corefpro: 2, de_potsdamcc: 2, en_litbank: 0.5, es_ancora: 1.3,
     hi_hdtb: 0.5, hu_korkor: 2, nl_openboek: 0.6, sl_senticoref: 0.25}
  excerpts: 0.08
  passages: 0.12
  fit_confidence: true
  windows: 2
  batch: 4
  encoder_rate: 1.0e-3
  head_rate: 4.0e-4
  weight_decay: 0.1
  warmup: 0.02
  evaluations: 0
