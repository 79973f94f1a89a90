# @package _global_
defaults:
  - joint@model
  - override /augment: model_labelled
  - _self_

model:
  encoder: deepset/gbert-base
  training:
    epochs: 3
    batch_size: 32
    learning_rate: 7e-5
  summed: true
  drift_batches: 8
  temperature: 1.0
  decoder:
    multiple_threshold: 0.42
    member_threshold: 0.6
    overlap_threshold: 0.7
