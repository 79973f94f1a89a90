# @package _global_
defaults:
  - override /model: svm_allfeat

hydra:
  mode: MULTIRUN
  sweeper:
    n_trials: 20
    params:
      model.params.C: tag(log, interval(0.1, 100))
      model.params.gamma: tag(log, interval(0.001, 0.3))
      model.params.class_weight: null, balanced
