# @package _global_
# KlarTextCoders' own settings for both subtasks. About four hours on two cores.
defaults:
  - override /model: bert_pos_spans

name: bert_pos_spans-paper
model:
  count_training:
    epochs: 100
    patience: null
    validation_by_topic: false
    freeze_embeddings: false
  training:
    epochs: 10
    patience: null
    validation_by_topic: false
    freeze_embeddings: false
