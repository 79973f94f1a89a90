defaults:
  - joint
  - _self_

encoder: deepset/gbert-base
training:
  epochs: 4
  learning_rate: 6e-5
light_share: 0.3
