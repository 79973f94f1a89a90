_target_: stage_lab.predictors.baselines.ConjunctionSplit
conjunctions: [und, oder, aber]
