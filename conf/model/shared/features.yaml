# What the feature models share; see docs/features.md.
_target_: stage_lab.predictors.feature_classifier.FeatureClassifier
features: [dep, amr, add, bert]
min_sentences: 5
pipeline: de_core_news_sm
encoder: google-bert/bert-base-german-cased
projection: umap
dimensions: 10
top_per_group: null
top_overall: null
importances: false
# See docs/backends.md. null takes the variable STAGE_LAB_<SETTING>, or else the default model.
backends:
  published: true
  constituency: null
  amr: null
  translator: null
  complexity: null
strict: ${strict}
seed: ${seed}
