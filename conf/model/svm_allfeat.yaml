defaults:
  - shared/features@_here_
  - _self_

classifier: svm
params:
  C: 1.0
  kernel: rbf
  gamma: scale
  class_weight: null
  max_iter: -1
