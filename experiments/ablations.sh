#!/bin/sh
# Variants of joint and light on dev. Most reuse a trained joint, and only decode again.
# Arguments are overrides for every run.
set -e
OUT=${OUT:-outputs/ablations}
KEEP=model.training.keep_checkpoint=true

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
run joint-ordinal model=joint model.ordinal=true "$@"
run light model=light "$@"
run light-disjoint model=light model.decoder.overlap_threshold=1 "$@"
run light-round-trips model=light augment=round_trip "$@"

stage-lab compare --experiment ablations --against joint
