# Your own corpus, on top of a trained model: the bundled one, or the one named with --from.
# If the corpus draws mentions differently, add adapt.reset_mention_heads=true.
version: 2
stages: [adapt, tune, calibrate]
from_bundled: true
adapt: {evaluations: 3, head_rate: 5.0e-4}
tune: {evaluations: 3, group_examples: 0.0, windows: 12}  # on long texts, these already take 8 GB
calibrate: {fit: [link]}  # with `doubt`, the mention threshold matters too little to be fitted
few_shot: {start: best, max_words: 20000}
