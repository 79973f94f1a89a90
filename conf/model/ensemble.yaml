_target_: stage_lab.predictors.ensemble.Ensemble
# Model folders or MLflow run ids, none of them trained on the split being scored.
members: []
weights: null
decoder:
  multiple_threshold: 0.5
  member_threshold: 0.5
  overlap_threshold: 0.5
