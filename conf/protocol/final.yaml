# For reporting a frozen config, never for choosing one.
_target_: stage_lab.corpus.protocols.Protocol
name: final
train_on: [train, trial, test]
score_on: eval
