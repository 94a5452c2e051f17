# Every stage, to see that an installation and a data set work. It learns little.
version: 2
data: {dev_words: 200, calibration_words: 200}
model:
  encoder: {layers: 2, window: 128}
  heads: {mention_width: 32, link_width: 32, link_rank: 16}
adapter: {layers: 1, width: 8}
encoder_training: {frozen_layers: 1, lora_rank: 4}
joint: {steps: 100, head_rate: 3.0e-3, evaluations: 1}
adapt: {epochs: 1, max_examples: 2}
tune: {epochs: 1, max_examples: 2, windows: 2, hard_share: 0.0}
