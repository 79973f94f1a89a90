"""The tables and figures of the notebooks."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure

from stage_lab.corpus.frames import Labelled, examples_of
from stage_lab.errors import require_one_of
from stage_lab.lab.comparison.kinds import COUNTS, kinds_of
from stage_lab.lab.comparison.leaderboard import Board
from stage_lab.lab.display import plots
from stage_lab.lab.display.mistakes import worst_errors
from stage_lab.lab.display.tables import Cell, Table
from stage_lab.monitor import Monitor
from stage_lab.predictors.feature_classifier import FeatureClassifier
from stage_lab.predictors.features.embedding import EmbeddingFeatures
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation


def kinds_table(examples: Labelled) -> Table:
    rows: list[list[Cell]] = []
    examples = examples_of(examples)
    for by, kinds in kinds_of(examples).items():
        for kind, numbers in kinds.items():
            words = fmean(len(word_indices(examples[number].sentence)) for number in numbers)
            count = fmean(examples[number].annotation.count for number in numbers)
            rows.append([by, kind, len(numbers), words, count])
    columns = ["by", "kind", "sentences", "mean words", "mean statements"]
    return Table("Kinds of sentence", columns, rows)


def length_plot(examples: Labelled) -> Figure:
    examples = examples_of(examples)
    sizes = Counter((len(word_indices(e.sentence)), e.annotation.count) for e in examples)
    figure, axes = plots.new_figure(8, 3.5)
    largest = max(sizes.values())
    lengths, counts = zip(*sizes, strict=True)
    axes.scatter(lengths, counts, [6 + 300 * n / largest for n in sizes.values()])
    axes.set(xlabel="words", ylabel="statements", title="Sentences by length and count")
    axes.locator_params(integer=True)
    return figure


def importance_plots(examples: Labelled, **settings: Any) -> list[Figure]:
    """The best features of each group and overall. `settings` are those of a feature model."""
    figures = []

    class Charts(Monitor):
        def bar_chart(self, name: str, values: Mapping[str, float]) -> None:
            figures.append(plots.bar_chart(values, name))

    FeatureClassifier(importances=True, **settings).fit(examples_of(examples), Charts())
    return figures


def embedding_map(examples: Labelled, encoder: str, projection: str = "umap") -> Figure:
    """The sentences as the `bert` features would place them in two dimensions."""
    examples = examples_of(examples)
    sentences = [example.sentence for example in examples]
    points = EmbeddingFeatures(encoder, projection, 2).fit_transform(sentences).toarray()
    figure, axes = plots.new_figure(7, 5.5)
    for count, label in enumerate(COUNTS, 1):
        chosen = [min(example.annotation.count, 4) == count for example in examples]
        axes.scatter(points[chosen, 0], points[chosen, 1], s=12, alpha=0.7, label=label)
    axes.set(title=f"{projection.upper()} of the CLS vectors", xticks=[], yticks=[])
    axes.legend()
    return figure


def confusion_plot(board: Board, model: str) -> Figure:
    gold = [example.annotation.count for example in board.examples]
    return plots.confusion_matrix(gold, [a.count for a in _predicted(board, model)], model)


def errors_table(board: Board, model: str, most: int = 15) -> Table:
    columns = ["id", "sentence", "gold", "predicted", "gold_statements", "predicted_statements"]
    errors = worst_errors(board.examples, _predicted(board, model))[:most]
    rows = [[error[column] for column in columns] for error in errors]
    return Table(f"The worst errors of {model}", columns, rows)


def _predicted(board: Board, name: str) -> list[Annotation]:
    models = {model.name: model for model in board.models}
    require_one_of(models, "model", name)
    return models[name].entries[0].predicted
