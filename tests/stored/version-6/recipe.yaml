version: 2
stages: [joint]
precision: fp32
checkpoint_seconds: 0
encoder_training: {frozen_layers: 1, lora_rank: 2}
joint: {steps: 8, batch: 2, evaluations: 0, head_rate: 0.003}
distillation: {teacher: model, gold_share: 0.5, vector_weight: 8.0}
