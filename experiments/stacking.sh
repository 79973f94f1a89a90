#!/bin/sh
# Does stacking the rules, the forest and light beat each of them alone? All train on the corpus
# alone. About 3 CPU minutes on dev. OUT names the runs' folder. Arguments are overrides for
# every run, such as protocol=cv or record=experiments/results/questions.
set -e
OUT=${OUT:-outputs/stacking}

run() {
    name=$1
    shift
    python -m stage_lab data=stage augment=none name="$name" hydra.run.dir="$OUT/$name" \
        mlflow_experiment=stacking "$@"
}

for model in rules rf_allfeat light; do
    run $model model=$model "$@"
done
run stack model=ensemble 'model.members=[rules,rf_allfeat,light]' "$@"

stage-lab compare "$OUT" --against stack
