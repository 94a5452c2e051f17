# A reduced budget for experiments of many runs: six layers, of which two train, and short stages.
version: 1
model:
  encoder: {layers: 6}
adapter: {layers: 2}
joint: {steps: 450, evaluations: 0}
adapt: {epochs: 10, max_examples: 150, windows: 1}
tune: {epochs: 10, max_examples: 150}
