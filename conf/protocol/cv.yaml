_target_: stage_lab.corpus.protocols.Protocol
name: cv
train_on: [train, trial, test]
n_folds: 5
