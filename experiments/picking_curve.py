"""A learning curve of `stage-lab annotate pick` against random choice, on protocol dev.

    python experiments/picking_curve.py

The training rows are the unlabelled pool. Both strategies start from the same random sentences.
Each round, `light` is trained on the labels seen so far, scored, and asked for the next batch. The
bundled model would not do, as it has seen every label.

A finished seed is not run again. Delete its rows from the result file to repeat it.
"""

import random
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import ttest_1samp

from stage_lab.backends.dependency import sharing_parses
from stage_lab.corpus import datasets
from stage_lab.corpus.protocols import Protocol
from stage_lab.files import write_text
from stage_lab.lab.labelling.picking import pick
from stage_lab.metrics.scores import score
from stage_lab.predictors.light.predictor import Light
from stage_lab.support.text.words import word_indices

RESULT = Path(__file__).parent / "results" / "picking_curve.jsonl"
PLOT = Path(__file__).parents[1] / "docs" / "picking.png"
SEEDS = range(5)
SIZES = (100, 200, 300, 500, 800)
METRICS = {"mae": "MAE (lower is better)", "span_f1": "Span F1"}


def curves(fold, seed):
    def train(labelled):
        model = Light(seed=seed).fit(labelled)
        scores = score(fold.scored, model.predict([e.sentence for e in fold.scored]))
        words = sum(len(word_indices(e.sentence)) for e in labelled)
        return model, {"sentences": len(labelled), "words": words} | scores

    shuffled = random.Random(seed).sample(fold.train, len(fold.train))
    labelled = shuffled[: SIZES[0]]
    hidden = {example.sentence: example for example in shuffled[SIZES[0] :]}
    model, first = train(labelled)
    for strategy in ("pick", "random"):
        yield {"seed": seed, "strategy": strategy} | first
    for size in SIZES[1:]:
        picked = pick(model, list(hidden), size - len(labelled))
        labelled = labelled + [hidden.pop(example.sentence) for example in picked]
        model, row = train(labelled)
        yield {"seed": seed, "strategy": "pick"} | row
        yield {"seed": seed, "strategy": "random"} | train(shuffled[:size])[1]


def report(results):
    """Means over seeds, and pick minus random with a 95% t interval over the paired seeds."""
    for size, rows in results[results.sentences > SIZES[0]].groupby("sentences"):
        by_seed = rows.pivot(index="seed", columns="strategy")
        cells = ["{pick:.0f} / {random:.0f} words".format_map(by_seed["words"].mean())]
        for metric in METRICS:
            gaps = by_seed[metric]["pick"] - by_seed[metric]["random"]
            low, high = ttest_1samp(gaps, 0).confidence_interval()
            means = "{pick:.3f} / {random:.3f}".format_map(by_seed[metric].mean())
            cells.append(f"{metric} {means}: {gaps.mean():+.3f} [{low:+.3f}, {high:+.3f}]")
        print(size, *cells, sep=" | ")


def plot(results):
    figure = Figure(figsize=(7, 5.5), layout="constrained")
    grid = figure.subplots(2, 2, sharex="col", sharey="row")
    for row, (metric, label) in zip(grid, METRICS.items(), strict=True):
        row[0].set_ylabel(label)
        for axes, cost in zip(row, ("sentences", "words"), strict=True):
            for strategy, rows in results.groupby("strategy"):
                means = rows.groupby("sentences", as_index=False)[["words", metric]].mean()
                [line] = axes.plot(means[cost], means[metric], label=strategy)
                axes.plot(rows[cost], rows[metric], ".", color=line.get_color(), alpha=0.5)
            axes.set_xlabel(f"{cost} labelled")
            axes.grid(alpha=0.3)
            axes.label_outer()
    grid[0, 0].legend(title="mean and seeds")
    figure.savefig(PLOT, dpi=100)


def main():
    [fold] = Protocol("dev", ["train", "trial"], "test").folds(datasets.stage())
    results = pd.read_json(RESULT, lines=True) if RESULT.exists() else pd.DataFrame()
    with sharing_parses():
        for seed in sorted(set(SEEDS) - set(results.get("seed", ()))):
            results = pd.concat([results, pd.DataFrame(curves(fold, seed))], ignore_index=True)
            write_text(RESULT, results.to_json(orient="records", lines=True, double_precision=4))
            print(f"Seed {seed} is done.", flush=True)
    results = pd.read_json(RESULT, lines=True)
    report(results)
    plot(results)


if __name__ == "__main__":
    main()
