defaults:
  - shared/neural@_here_
  - _self_

_target_: stage_lab.predictors.head_tagger.HeadTagger
encoder: google-bert/bert-base-multilingual-cased
pipeline: de_core_news_lg
training:
  epochs: 3
  learning_rate: 5e-5
  schedule: linear
