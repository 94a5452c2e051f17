version: 2
stages: [adapt, calibrate]
from_bundled: true
precision: fp32
checkpoint_seconds: 0
adapter: {layers: 2, width: 4}
adapt: {epochs: 2, head_rate: 0.003, stored_rank: 2}
few_shot: {start: best, max_words: 1000, folds: 2, max_epochs: 2}
