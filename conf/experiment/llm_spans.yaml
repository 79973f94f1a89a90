# @package _global_
defaults:
  - override /model: llm

name: llm_spans
model:
  task: spans
