# The settings that every neural model has under model.training. docs/neural.md explains them.
epochs: 4
batch_size: 16
learning_rate: 2e-5
head_learning_rate: null
weight_decay: 0.0
schedule: constant
freeze_embeddings: true
mixed_precision: true
validation_share: 0.1
validation_by_topic: true
patience: 2
keep_checkpoint: false
