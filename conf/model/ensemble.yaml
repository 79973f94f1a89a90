_target_: stage_lab.predictors.ensemble.Ensemble
# Names of model configs, which are trained, and saved models by folder or MLflow run id.
members: []
# One for each member. null learns them from answers on held-out topics.
weights: null
# To get those answers, each named member is trained once more for each of this many folds.
folds: 3
decoder:
  multiple_threshold: 0.5
  member_threshold: 0.5
  overlap_threshold: 0.5
