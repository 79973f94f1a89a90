_target_: stage_lab.corpus.datasets.stage
