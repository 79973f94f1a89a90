#!/bin/sh
# KlarTextCoders' two curves of score against the number of features kept, on dev. About
# 5 minutes. Arguments are overrides for every run, such as protocol=cv.
set -e
python -m stage_lab -m data=stage model=lr_top75 model.top_per_group=5,10,25,50,75,100,150 \
    mlflow_experiment=selection_curves "$@"
python -m stage_lab -m data=stage model=lr_top200 model.top_overall=5,10,25,50,100,200,500,1000 \
    mlflow_experiment=selection_curves "$@"
