# @package _global_
# Fits every model that has model.training: add model=bert_pos, for one.
defaults:
  - override /model: joint

hydra:
  mode: MULTIRUN
  sweeper:
    n_trials: 10
    params:
      model.training.learning_rate: tag(log, interval(1e-5, 1e-4))
      model.training.epochs: range(2, 7)
      model.training.batch_size: 8, 16, 32
      model.training.weight_decay: 0.0, 0.01, 0.1
