#!/bin/sh
# Rebuilds the bundled model. The first student, which learnt from model=best,
# is taken from git unless $OUT/first holds one. With model=sum it makes the teacher of this one.
# A killed run resumes within each step. Arguments are overrides for both trainings.
set -e
OUT=${OUT:-outputs/student}

[ -d "$OUT/first" ] || {
    mkdir -p "$OUT"
    git -C "$(dirname "$0")/.." archive --prefix=first/ 9753bb1:stage_lab/predictors/saved/bundled/student |
        tar -x -C "$OUT"
}
[ -d "$OUT/teacher/model" ] ||
    python -m stage_lab model=sum augment=composed model.partner="$OUT/first" name=teacher \
        data=stage hydra.run.dir="$OUT/teacher" "$@"
python -m stage_lab model=student model.teacher="$OUT/teacher" data=stage \
    hydra.run.dir="$OUT/student" "$@"
