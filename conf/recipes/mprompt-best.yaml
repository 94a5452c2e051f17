# MPrompt with the options that help, on a model small enough for a CPU. That model knows mostly
# English: for other languages, set generator.name to an mT5.
version: 1
stages: [joint, generator, calibrate]
objective: {mentions: gold}
generator:
  name: google/flan-t5-small
  lora_rank: 32
  output: indices
  constrained: true
  empty_sentences: true
  epochs: 1
  batch: 8
  prompt_rate: 0.1
