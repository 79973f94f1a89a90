#!/bin/sh
# Rebuilds the bundled model in two steps: model=best learns the labels, and the student learns
# from it. A killed run resumes within each step. About half an hour on one core with bfloat16.
# Arguments are overrides for both trainings.
set -e
OUT=${OUT:-outputs/student}

[ -d "$OUT/teacher/model" ] ||
    python -m stage_lab model=best data=stage hydra.run.dir="$OUT/teacher" "$@"
# In int8 the teacher answers several times as fast.
[ -d "$OUT/teacher-int8" ] || stage-lab export "$OUT/teacher" -o "$OUT/teacher-int8"
python -m stage_lab model=student augment=model_labelled model.teacher="$OUT/teacher-int8" \
    data=stage hydra.run.dir="$OUT/student" "$@"
