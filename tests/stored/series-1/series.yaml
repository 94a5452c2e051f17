version: 1
runs:
  - recipe: recipe.yaml
  - recipe: recipe.yaml
    set: {seed: 1, joint: {steps: 1, link_threshold: -1.0}}
