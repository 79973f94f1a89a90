# What the feature models share; see docs/features.md.
_target_: stage_lab.predictors.feature_classifier.FeatureClassifier
features: [dep, amr, add, bert]
min_sentences: 5
pipeline: de_core_news_sm
encoder: google-bert/bert-base-german-cased
projection: umap
dimensions: 10
backends:
  published: true
strict: ${strict}
seed: ${seed}
