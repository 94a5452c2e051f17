version: 2
stages: [joint]
precision: fp32
checkpoint_seconds: 0
joint: {steps: 6, batch: 2, evaluations: 0, encoder: frozen, link_threshold: -0.5}
