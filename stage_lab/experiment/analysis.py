"""The plots and tables that explain a run's scores."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from stage_lab.experiment import plots
from stage_lab.metrics.scores import class_scores
from stage_lab.types import Annotation, Example, Sentence

if TYPE_CHECKING:
    from stage_lab.experiment.tracking import Run

WORST_ERRORS = 50


def log_analysis(
    run: "Run", title: str, gold: Sequence[Example], predicted: Sequence[Annotation]
) -> None:
    gold_counts = [example.annotation.count for example in gold]
    counts = [prediction.count for prediction in predicted]
    run.figure("confusion_matrix", plots.confusion_matrix(gold_counts, counts, title))
    run.table("per_class_scores", [asdict(row) for row in class_scores(gold, predicted)])
    run.table("worst_errors", worst_errors(gold, predicted))

    probabilities = [p.p_multiple for p in predicted if p.p_multiple is not None]
    if len(probabilities) == len(predicted):
        figure, error = plots.calibration(probabilities, [count > 1 for count in gold_counts])
        run.figure("calibration", figure)
        run.metric("calibration_error", error)


def worst_errors(
    gold: Sequence[Example], predicted: Sequence[Annotation]
) -> list[dict[str, object]]:
    wrong = [(g, p) for g, p in zip(gold, predicted, strict=True) if p.count != g.annotation.count]
    wrong.sort(key=lambda pair: -abs(pair[0].annotation.count - pair[1].count))
    return [
        {
            "id": example.sentence.id,
            "sentence": example.sentence.phrase,
            "gold": example.annotation.count,
            "predicted": prediction.count,
            "gold statements": spell_out(example.sentence, example.annotation),
            "predicted statements": spell_out(example.sentence, prediction),
            "rules": " ".join(prediction.rules),
        }
        for example, prediction in wrong[:WORST_ERRORS]
    ]


def spell_out(sentence: Sentence, annotation: Annotation) -> str:
    return " | ".join(
        " ".join(token for index, token in enumerate(sentence.tokens) if index in span)
        for span in annotation.spans or ()
    )
