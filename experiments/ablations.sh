#!/bin/sh
# Variants of our models on dev. Most reuse a trained joint or best, and only decode again.
# 40 to 80 minutes on two cores. Arguments are overrides for every run.
set -e
OUT=${OUT:-outputs/ablations}
KEEP=model.training.keep_checkpoint=true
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
run best model=best $KEEP "$@"
run best-without-light model=best $KEEP model.light_share=0 "$@"
run best-cautious model=best $KEEP model.decoder.multiple_threshold=0.6 "$@"
run best-eager model=best $KEEP $EAGER "$@"
run light model=light "$@"
run light-disjoint model=light model.decoder.overlap_threshold=1 "$@"
run light-round-trips model=light augment=round_trip "$@"
run ensemble model=ensemble model.decoder.multiple_threshold=0.4 \
    "model.members=['$OUT/joint/model','$OUT/best/model']" "$@"

# An ensemble of one scores a saved model as it is.
int8() {
    model=$1
    shift
    rm -rf "$OUT/$model-exported"
    stage-lab export "$OUT/$model/model" -o "$OUT/$model-exported"
    run "$model-int8" model=ensemble "model.members=['$OUT/$model-exported']" "$@"
}
int8 joint model.decoder.multiple_threshold=0.3 "$@"
int8 best model.decoder.multiple_threshold=0.4 "$@"

run joint-ordinal model=joint model.ordinal=true "$@"
run best-eager-slow model=best $EAGER model.training.learning_rate=3e-5 "$@"

stage-lab compare --experiment ablations --against joint
