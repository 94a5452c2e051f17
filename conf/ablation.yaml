# The variants of `crac ablate`: overrides of the recipe, and the variant whose model they start
# from. As in Table 1 of Anikina et al. 2023, most are `separate` with one thing added.
version: 1
baseline: separate
# For every variant: `tune` is plain training of encoder and heads on one treebank, at the rates
# and example size of joint training. Its length is the recipe's tune.epochs and tune.max_examples.
common:
  - stages=[tune,calibrate]
  - tune.encoder=${joint.encoder}
  - tune.windows=${joint.windows}
  - tune.encoder_rate=${joint.encoder_rate}
  - tune.head_rate=${joint.head_rate}
  - tune.group_examples=0
  - tune.hard_share=0
variants:
  separate: {}
  joint:
    set: ["stages=[joint,calibrate]"]
  characters:
    set: [model.heads.characters=true]
  joint-pre-training:
    start: joint
  combined:
    set: [tune.group_examples=1]
  loss-retraining:
    set: [tune.hard_share=0.1]
  adapters-only:
    set: ["stages=[adapt,calibrate]", "adapt.head_rate=${joint.head_rate}"]
  adapters-frozen:  # the paper keeps the adapter and trains the rest from scratch
    start: adapters-only
    set: [tune.reset_mention_heads=true, tune.reset_link_heads=true]
  adapters-tuned:
    start: adapters-only
    set: [tune.reset_mention_heads=true, tune.reset_link_heads=true, tune.adapter=train]
  all-together:
    set:
      - stages=[joint,adapt,tune,calibrate]
      - model.heads.characters=true
      - tune.group_examples=1
      - tune.hard_share=0.1
  # Section 4.1 of Petersen-Frey et al. 2025. `separate` has the recipe's choice of each.
  teacher-forcing:
    set: [objective.mentions=gold]
  predicted-mentions:
    set: [objective.mentions=predicted]
  span-attention:
    set: [model.heads.span_attention=true]
  one-scorer:
    set: [model.heads.experts=false]
