"""The plots and tables that explain a run's scores."""

from collections.abc import Sequence

from stage_lab.lab.display import plots
from stage_lab.lab.display.mistakes import worst_errors
from stage_lab.lab.runs.run_folder import Reports
from stage_lab.metrics.scores import class_scores
from stage_lab.types import Annotation, Example


def log_diagnostics(
    run: Reports, title: str, gold: Sequence[Example], predicted: Sequence[Annotation]
) -> None:
    gold_counts = [example.annotation.count for example in gold]
    counts = [prediction.count for prediction in predicted]
    run.figure("confusion_matrix", plots.confusion_matrix(gold_counts, counts, title))
    run.table("per_class_scores", class_scores(gold, predicted))
    run.table("worst_errors", worst_errors(gold, predicted))

    probabilities = [p.p_multiple for p in predicted if p.p_multiple is not None]
    if len(probabilities) == len(predicted):
        figure, error = plots.calibration(probabilities, [count > 1 for count in gold_counts])
        run.figure("calibration", figure)
        run.metric("calibration_error", error)
