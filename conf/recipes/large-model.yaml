# It makes the large model from the pretrained encoder.
version: 1
runs:
  - recipe: large
    set:
      model: {heads: {zeros: false, modifier_features: false}}
      objective: {bare_zeros: 0}
      joint: {passages: 0}
  - recipe: large
    set:
      seed: 1
      joint: {add_zero_head: true, zero_head_rate: 1.5e-3, add_modifier_features: true}
  - recipe: large
    set:
      seed: 2
      encoder_training: {frozen_layers: 8}
      joint:
        steps: 1040
        windows: 3
        passages: 0.08
        excerpts: 0.06
        encoder_rate: 6.0e-4
        head_rate: 4.0e-4
        fit_confidence: true
        sampling_weights:
          {cs_faust: 2, da_cdt: 0.5, de_corefpro: 2, de_potsdamcc: 2, en_gum: 1.3, en_litbank: 0.4,
           es_ancora: 1.5, fr_ancor: 0.7, hi_hdtb: 0.4, hu_korkor: 2.5, nl_openboek: 0.4,
           sl_senticoref: 0.2}
  - recipe: large
    set:
      seed: 3
      encoder_training: {frozen_layers: 8}
      joint:
        steps: 850
        batch: 4
        windows: 3
        passages: 0.05
        excerpts: 0.04
        encoder_rate: 6.0e-4
        head_rate: 3.0e-4
        fit_confidence: true
        sampling_weights:
          {cs_faust: 2, da_cdt: 0.5, de_corefpro: 2, de_potsdamcc: 2, en_gum: 1.3, en_litbank: 0.4,
           es_ancora: 1.8, fr_ancor: 0.7, hi_hdtb: 0.4, hu_korkor: 2.5, nl_openboek: 0.4,
           sl_senticoref: 0.2}
