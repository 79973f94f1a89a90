_target_: stage_lab.corpus.datasets.auto
