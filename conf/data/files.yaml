_target_: stage_lab.corpus.datasets.files
train: null
# Scored by protocol=dev.
test: null
# Scored by protocol=final.
eval: null
