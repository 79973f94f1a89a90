defaults:
  - shared/features@_here_
  - _self_

classifier: mlp
params:
  hidden_layer_sizes: [128]
  alpha: 0.0001
  learning_rate_init: 0.001
  max_iter: 200
