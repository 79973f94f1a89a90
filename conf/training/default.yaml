# The settings that every neural model has under model.training.

epochs: 4
# Batches hold sentences of similar length.
batch_size: 16
learning_rate: 2e-5
# For the layers on top of the encoder. null takes learning_rate.
head_learning_rate: null
# At 0 the optimizer is Adam, above it AdamW. Gradients are clipped to norm 1.
weight_decay: 0.0
# constant, or linear, which warms up over the first tenth and then falls to zero.
schedule: constant
# Keep the sub-word embeddings fixed.
freeze_embeddings: true
# Above 0, the encoder stays fixed and LoRA matrices of this rank are trained, which needs far
# less memory and a learning_rate near 5e-4. They are merged into the saved weights.
lora_rank: 0
# Train in bfloat16 where the GPU or CPU has instructions for it. Prediction is in float32.
mixed_precision: true
# Training rows held out to choose the epoch. At 0 the last epoch is kept.
validation_share: 0.1
# Hold out whole topics.
validation_by_topic: true
# Stop after this many epochs without a better MAE (Jaccard for bert_pos_spans, span F1 for
# head_tagger). null never stops early.
patience: 2
# Keep the last checkpoint, up to 1.4 GB. A later run that changes only how logits are decoded
# then skips the training.
keep_checkpoint: false
