_target_: stage_lab.predictors.baselines.Majority
