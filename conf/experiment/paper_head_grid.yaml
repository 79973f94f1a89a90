# @package _global_
# FriGHt's grid. The paper names the encoders and the criterion; the other values are ours.
defaults:
  - override /model: head_tagger
  - override /protocol: dev

hydra:
  mode: MULTIRUN
  sweeper:
    metric: span_f1
    params:
      model.encoder: google-bert/bert-base-german-cased, google-bert/bert-base-multilingual-cased
      model.training.epochs: 2, 3, 5
      model.training.batch_size: 8, 16, 32
