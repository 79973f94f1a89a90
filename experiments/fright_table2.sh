#!/bin/sh
# FriGHt's Table 2, with our column beside theirs. About 30 minutes on two cores.
# Arguments are overrides for every run. MODELS picks the rows.
MODELS=${MODELS:-majority,random,conjunction,halves,head_tagger,bert_pos_spans}

status=0
python -m stage_lab -m data=stage protocol=final model="$MODELS" \
    mlflow_experiment=fright_table2 "$@" || status=$?
stage-lab compare --experiment fright_table2 --paper fright && exit $status
