# What every model with a Hugging Face encoder has, beside model.training.
defaults:
  - /training@training: default
  - _self_

# Text from which the encoder first goes on learning masked words: klexikon, deplain, everyday,
# or paths of your own documents and folders. At most pretrain_sentences of it are read.
pretrain_on: []
pretrain_sentences: 20000
# Takes the keys of model.training.
pretraining:
  epochs: 1
  batch_size: 64
  learning_rate: 5e-5
  weight_decay: 0.01
  schedule: linear
device: auto
seed: ${seed}
