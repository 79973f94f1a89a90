_target_: stage_lab.corpus.protocols.Protocol
name: dev
train_on: [train, trial]
score_on: test
