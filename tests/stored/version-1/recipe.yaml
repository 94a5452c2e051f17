version: 1
precision: fp32
checkpoint_seconds: 0
data: {groups: $SAMPLES/groups.yaml}
model:
  encoder: {name: $SAMPLES/encoder, layers: null}
  heads: {mention_width: 8, link_width: 8, link_rank: 4, dropout: 0.0, treebank_scales: true}
  thresholds: {mention: 0.1, link: 0.0, doubt: 1.0}
adapter: {layers: 2, width: 4}
encoder_training: {frozen_layers: 1, lora_rank: 2, lora_optimizer: muon}
joint: {steps: 120, batch: 2, evaluations: 0, head_rate: 0.01}
adapt: {epochs: 1, max_examples: 4}
tune: {epochs: 2, max_examples: 8, group_examples: 0.5}
generator: {name: $SAMPLES/t5, lora_rank: 1, max_examples: 4, max_tokens: 48, mentions: add}
