defaults:
  - /training@training: default
  - _self_

_target_: stage_lab.predictors.student.predictor.Student
# A model folder or MLflow run id that gives probabilities, not trained on the split being scored.
teacher: null
# These three names, or paths of your own documents and folders.
unlabelled: [klexikon, deplain, everyday]
# At most so many unlabelled sentences of up to 12 tokens, and of 13 to 40.
short_sentences: 80000
long_sentences: 25000
gold_repeats: 2
# Composed from the gold rows and from the sentences that the teacher is sure of, with this parser.
composed_rows: 36000
pipeline: de_core_news_md
# Lends its word pieces and their vectors.
encoder: deepset/gbert-base
width: 64
training:
  epochs: 10
  batch_size: 64
  learning_rate: 6e-3
  weight_decay: 0.01
  schedule: linear
  # Trained vectors take twice as long, and do worse on dev.
  freeze_embeddings: true
  validation_share: 0.0
int8: true
# The count is a sum over the words. A head with six classes has these shares in whether there
# is a second statement, a third, and so on.
class_shares: [0.5, 0.5, 0.5]
decoder:
  multiple_threshold: 0.45
  member_threshold: 0.4
  overlap_threshold: 0.7
  beam: 8
device: auto
seed: ${seed}
