defaults:
  - shared/features@_here_
  - _self_

classifier: logistic_regression
params:
  C: 1.0
  class_weight: null
  max_iter: 1000  # The paper keeps the default of 100, which stops before the optimum.
