# @package _global_
defaults:
  - lr_allfeat@model
  - override /augment: round_trip
  - _self_

model:
  top_per_group: 75
