version: 2
precision: fp32
checkpoint_seconds: 0
model:
  encoder: {name: $SAMPLES/version-1/encoder, layers: null}
  heads: {mention_width: 8, link_width: 8, link_rank: 4, dropout: 0.0}
adapter: {layers: 2, width: 4}
encoder_training: {frozen_layers: 1, lora_rank: 2}
joint: {steps: 150, batch: 2, evaluations: 0, head_rate: 0.01, sampling_weights: {es_ancora: 2}}
adapt: {epochs: 1, max_examples: 4}
tune: {epochs: 1, stored_rank: 2}
calibrate: {fit: [zero]}
