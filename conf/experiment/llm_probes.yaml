# @package _global_
# The probes follow an ordinary run. The sample keeps that run short.
defaults:
  - override /model: llm
  - override /data: sample

name: llm_probes
model:
  probes: true
