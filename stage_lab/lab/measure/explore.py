"""The tables and figures of the notebooks."""

from statistics import fmean
from typing import Any

from matplotlib.figure import Figure

from stage_lab.corpus.frames import Labelled, examples_of
from stage_lab.lab.comparison.kinds import COUNTS, kinds_of
from stage_lab.lab.display import plots
from stage_lab.lab.display.tables import Cell, Table
from stage_lab.lab.runs.run_folder import Reports
from stage_lab.predictors.feature_classifier import FeatureClassifier
from stage_lab.predictors.features.embedding import EmbeddingFeatures
from stage_lab.support.text.words import word_indices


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


def importance_plots(examples: Labelled, **settings: Any) -> list[Figure]:
    """The best features of each group and overall. `settings` are those of a feature model."""
    reports = Reports()
    FeatureClassifier(importances=True, **settings).fit(examples_of(examples), reports)
    return list(reports.figures.values())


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
