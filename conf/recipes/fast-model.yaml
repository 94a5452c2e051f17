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
