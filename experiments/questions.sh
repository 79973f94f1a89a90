#!/bin/sh
# The neural runs of docs/questions.md, trained on the corpus alone and scored on dev. A finished
# run is skipped, and a killed one resumes. Over an hour on one core. Arguments are overrides for
# every run, such as record=experiments/results/questions.
set -e
OUT=${OUT:-outputs/questions}
ENCODER="model=joint model.summed=true model.temperature=1 model.decoder.multiple_threshold=0.4
    model.training.epochs=4 model.training.batch_size=32"
GBERT="$ENCODER model.encoder=deepset/gbert-base model.training.learning_rate=7e-5"

run() {
    name=$1
    shift
    [ -d "$OUT/$name/model" ] || python -m stage_lab data=stage name="$name" \
        hydra.run.dir="$OUT/$name" mlflow_experiment=questions "$@"
}

run gbert $GBERT "$@"
run gbert-drift $GBERT model.drift_batches=8 "$@"
run xlm-r $ENCODER model.encoder=FacebookAI/xlm-roberta-base model.training.learning_rate=5e-5 "$@"
run t5 $ENCODER model.encoder=google/flan-t5-base model.training.learning_rate=5e-4 "$@"
run gbert-pretrained $GBERT 'model.pretrain_on=[deplain]' model.pretraining.epochs=2 "$@"
run smollm-lora $ENCODER model.encoder=HuggingFaceTB/SmolLM2-135M-Instruct \
    model.training.lora_rank=16 model.training.learning_rate=5e-4 "$@"
run bert_pos model=bert_pos "$@"
run bert_pos-nopos model=bert_pos model.use_pos=false "$@"

for metric in mae jaccard; do
    stage-lab compare "$OUT"/gbert* "$OUT/xlm-r" "$OUT/t5" "$OUT/smollm-lora" --against gbert \
        --metric $metric
done
stage-lab compare "$OUT"/bert_pos* --against bert_pos
