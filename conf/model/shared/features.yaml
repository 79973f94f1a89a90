# What the feature models share; see docs/papers.md.
_target_: stage_lab.predictors.feature_classifier.FeatureClassifier
# The model builds what a _target_ names below, and keeps those settings as plain values.
_recursive_: false
# Any of these, and your own as {_target_: MODULE.CLASS}.
features: [dep, amr, add, bert]
# A feature is kept if it is non-zero in this many training sentences.
min_sentences: 5
# A German spaCy pipeline and a Hugging Face encoder, each by name or folder.
pipeline: de_core_news_sm
encoder: google-bert/bert-base-german-cased
# Reduces the encoder's vector: umap, or pca, which saves UMAP's start-up time.
projection: umap
dimensions: 10
# Keep only this many features. With both, the overall limit applies to those the groups kept.
top_per_group: null
top_overall: null
# Log the rankings even without a selection.
importances: false
# See docs/papers.md. null takes the variable STAGE_LAB_<SETTING>, or else the default model.
backends:
  published: true
  constituency: null
  amr: null
  translator: null
  complexity: null
# Where a live back end is missing, fit a second time without it, for sentences outside the corpus.
fallback: true
strict: ${strict}
seed: ${seed}
