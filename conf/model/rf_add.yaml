defaults:
  - rf_allfeat
  - _self_

features: [add]
