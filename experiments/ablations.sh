#!/bin/sh
# Variants of our models on dev. Most reuse a trained joint or best, and only decode again.
# 40 to 80 minutes on two cores. Arguments are overrides for every run.
set -e
OUT=${OUT:-outputs/ablations}
KEEP=model.training.keep_checkpoint=true
# gbert-light is best without its syntax networks.
BEST="model=best model.light_share=0.5 model.syntax_share=0"
EAGER="model.light_share=0.3 model.decoder.multiple_threshold=0.3"

run() {
    name=$1
    shift
    python -m stage_lab data=stage name="$name" hydra.run.dir="$OUT/$name" \
        mlflow_experiment=ablations "$@"
}

run joint model=joint $KEEP "$@"
run joint-median model=joint $KEEP model.temperature=1 model.decoder.multiple_threshold=0.5 "$@"
run joint-disjoint model=joint $KEEP model.decoder.overlap_threshold=1 "$@"
run joint-with-light model=joint $KEEP model.light_share=0.3 "$@"
run gbert-light $BEST $KEEP "$@"
run gbert-alone $BEST $KEEP model.light_share=0 "$@"
run gbert-light-cautious $BEST $KEEP model.decoder.multiple_threshold=0.6 "$@"
run gbert-light-eager $BEST $KEEP $EAGER "$@"
run light model=light "$@"
run light-disjoint model=light model.decoder.overlap_threshold=1 "$@"
run light-round-trips model=light augment=round_trip "$@"
run ensemble model=ensemble model.decoder.multiple_threshold=0.4 \
    "model.members=['$OUT/joint/model','$OUT/gbert-light/model']" "$@"

corpus=stage protocol=dev record=
for override; do
    case $override in
    data=*) corpus=${override#*=} ;;
    protocol=*) protocol=${override#*=} ;;
    record=*) record=${override#*=} ;;
    esac
done
for model in joint gbert-light; do
    rm -rf "$OUT/$model-exported"
    stage-lab export "$OUT/$model" -o "$OUT/$model-exported"
    stage-lab evaluate "$OUT/$model-exported" "$protocol" --corpus "$corpus" --name "$model-int8" \
        -o "$OUT/$model-int8" --experiment ablations ${record:+--record "$record"}
done

run joint-ordinal model=joint model.ordinal=true "$@"
run gbert-light-eager-slow $BEST $EAGER model.training.learning_rate=3e-5 "$@"

stage-lab compare --experiment ablations --against joint
