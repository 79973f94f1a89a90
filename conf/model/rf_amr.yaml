defaults:
  - rf_allfeat
  - _self_

features: [amr]
