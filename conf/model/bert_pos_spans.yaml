defaults:
  - shared/neural@_here_
  - /training@count_training: default
  - _self_

_target_: stage_lab.predictors.bert_pos_spans.BertPosSpans
# The folder or run id of a bert_pos run. Without one, it is trained first, by count_training.
count_model: null
encoder: google-bert/bert-base-german-cased
pipeline: de_core_news_lg
use_pos: true
training:
  epochs: 5
