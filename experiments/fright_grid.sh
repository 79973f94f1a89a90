#!/bin/sh
# FriGHt's grid over encoder, epochs and batch size, by span F1 on dev: 18 trainings, about
# 3 hours on two cores. Arguments are overrides for every run.
status=0
python -m stage_lab data=stage experiment=paper_head_grid \
    mlflow_experiment=fright_grid "$@" || status=$?
stage-lab compare --experiment fright_grid --metric span_f1 && exit $status
