# @package _global_
defaults:
  - rf_allfeat@model
  - override /augment: round_trip
  - _self_
