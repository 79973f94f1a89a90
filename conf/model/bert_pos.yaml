defaults:
  - shared/neural@_here_
  - _self_

_target_: stage_lab.predictors.bert_pos.BertPos
encoder: google-bert/bert-base-german-cased
pipeline: de_core_news_lg
# false leaves the POS input out.
use_pos: true
