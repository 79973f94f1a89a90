#!/bin/sh
# KlarTextCoders' Table 2, with our column beside theirs. About 30 minutes on two cores.
# Arguments are overrides for every run. MODELS picks the rows; CHAT_MODEL= leaves out row 14.
MODELS=${MODELS:-majority,rules,mlp_allfeat,svm_allfeat,lr_allfeat,rf_allfeat,lr_allfeat_aug,\
rf_allfeat_aug,rf_bert,rf_amr,rf_dep,rf_add,lr_top75,lr_top200,bert_pos}
CHAT_MODEL=${CHAT_MODEL-HuggingFaceTB/SmolLM2-135M-Instruct}

status=0
python -m stage_lab -m data=stage protocol=final model="$MODELS" \
    mlflow_experiment=klartextcoders_table2 "$@" || status=$?
# The paper scores this row on the development split.
if [ -n "$CHAT_MODEL" ] && [ "$status" -ne 130 ]; then
    python -m stage_lab -m data=stage protocol=dev model=llm model.chat_model="$CHAT_MODEL" \
        mlflow_experiment=klartextcoders_table2 "$@" || status=$?
fi
stage-lab compare --experiment klartextcoders_table2 --paper klartextcoders && exit $status
