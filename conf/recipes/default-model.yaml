# It makes the default model from the pretrained encoder. It needs distillation.raw_text.
version: 1
runs:
  - recipe: bundled
    set:
      stages: [joint]
      data: {exclude: [hi]}
      model: {heads: {zeros: false, modifier_features: false}}
      objective: {bare_zeros: 0}
      joint: {passages: 0}
  - recipe: add-zeros
    set:
      stages: [joint]
      data: {exclude: [hi]}
  - recipe: everyday
    set: {stages: [joint], seed: 11, data: {exclude: [hi]}}
  - recipe: distil-default
    set: {stages: [joint]}
  - recipe: distil-default
    set:
      seed: 2
      precision: int8
      pruning: {keep: null}
      distillation: {raw_share: 0.45, gold_share: 0.4}
      joint: {steps: 900, excerpts: 0.06, passages: 0.1, encoder_rate: 6.0e-4, head_rate: 2.5e-4}
