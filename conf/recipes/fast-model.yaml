# It makes the fast model from the pretrained encoder. It needs distillation.raw_text. The first
# three runs are the default model's.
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
  - recipe: fast
  - recipe: distil
  - recipe: distil
    set:
      seed: 2
      precision: int8
      distillation: {raw_share: 0.45, gold_share: 0.4}
      joint:
        {steps: 1500, batch: 6, excerpts: 0.06, passages: 0.1, encoder_rate: 8.0e-4,
         head_rate: 3.0e-4, stored_rank: 96}
