defaults:
  - shared/neural@_here_
  - _self_

_target_: stage_lab.predictors.joint.Joint
encoder: distilbert/distilbert-base-german-cased
training:
  epochs: 5
  learning_rate: 8e-5
  head_learning_rate: 1e-3
  weight_decay: 0.01
  schedule: linear
  # The rate falls to zero, so the last epoch is kept and every row can be trained on.
  validation_share: 0.0
loss_weights:
  count: 1.0
  member: 2.0
  pair: 2.0
  opener: 2.0
# Count as the sum of the words' votes, with no upper limit, in place of six classes.
summed: false
# With summed: cut the labelled rows, in their order, into so many batches. In training, each
# batch's votes get an offset of their own, since annotators drift.
drift_batches: 0
# An ordinal head for the six classes.
ordinal: false
# Divides the count's logits, as a fine-tuned encoder is too sure of itself. Chosen on dev, as
# were multiple_threshold and light_share.
temperature: 2.5
decoder:
  # Splits when in doubt.
  multiple_threshold: 0.3
  member_threshold: 0.5
  overlap_threshold: 0.5
# The weight of a light model that is trained alongside, and the pipeline that it reads.
light_share: 0.0
pipeline: de_core_news_md
# The part of the remaining weight that goes to a syntax model, and that model's settings.
syntax_share: 0.0
syntax:
  networks: 3
  epochs: 10
