defaults:
  - joint
  - _self_

encoder: deepset/gbert-base
training:
  epochs: 4
  learning_rate: 6e-5
decoder:
  multiple_threshold: 0.4
light_share: 0.5
