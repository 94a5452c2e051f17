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
