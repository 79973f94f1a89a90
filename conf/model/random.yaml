_target_: stage_lab.predictors.baselines.RandomSplit
max_count: 3
seed: ${seed}
