"""The lab in Python: data frames in and out, and nothing written to disk or to MLflow."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from stage_lab.errors import StageLabError, naming_missing_packages, require_one_of

with naming_missing_packages("stage_lab.lab"):  # The writers' distribution lacks them.
    import pandas as pd

    from stage_lab.corpus import frames
    from stage_lab.corpus.datasets import Dataset
    from stage_lab.corpus.protocols import Fold
    from stage_lab.corpus.task_csv import PHRASE
    from stage_lab.lab.comparison import leaderboard, report
    from stage_lab.lab.comparison.entry import Entry
    from stage_lab.lab.measure import explaining
    from stage_lab.lab.runs import config, leakage
    from stage_lab.lab.runs.gold import Gold
    from stage_lab.metrics import scores
    from stage_lab.predictors.base import Predictor
    from stage_lab.predictors.saved.loading import load_model as load_model
    from stage_lab.types import Example, Sentence

SPLIT = "split"


def load_dataset(name: str = "auto", **settings: Any) -> pd.DataFrame:
    """The rows of `data=NAME`, with the column `split`. `settings` are the keys under `data.`."""
    dataset: Dataset = config.build_choice("data", name, settings)
    parts = {split: frames.example_frame(rows) for split, rows in dataset.splits.items() if rows}
    if not parts:
        raise StageLabError(f"{dataset.description}: no row has a count above 0; add some")
    frame = pd.concat(parts, names=[SPLIT]).rename(columns={SPLIT: f"own_{SPLIT}"})
    frame = frame.reset_index(SPLIT).reset_index(drop=True)
    frame.attrs["description"] = dataset.description
    return frame


def folds(
    data: pd.DataFrame, protocol: str = "dev", **settings: Any
) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    """The rows to train on and those to score, once for each fold of `protocol=NAME`."""
    examples = frames.examples_of(data, "the dataset")
    names = data[SPLIT] if SPLIT in data else ["train"] * len(data)
    splits: dict[str, list] = {}
    for split, example in zip(names, examples, strict=True):
        if example.annotation.count > 0:
            splits.setdefault(split, []).append(example)
    dataset = Dataset("", "the dataset", splits, {})
    found = config.build_choice("protocol", protocol, settings).folds(dataset)
    place = {example.sentence.id: number for number, example in enumerate(examples)}

    def rows(part: list[Example]) -> pd.DataFrame:
        return data.iloc[[place[example.sentence.id] for example in part]]

    return [(rows(fold.train), rows(fold.scored)) for fold in found]


def build_model(
    name: str,
    overrides: Mapping[str, Any] | None = None,
    *,
    seed: int = 0,
    strict: bool = False,
    config_dir: str | Path | None = None,
) -> Predictor:
    """An unfitted `model=NAME`. `overrides` has the keys under `model.`, as `{"epochs": 3}`."""
    own_configs = Path(config_dir).expanduser() if config_dir else None
    return config.build_choice(
        "model", name, overrides or {}, own_configs, seed=seed, strict=strict
    )


def fit(model: Predictor, train: pd.DataFrame, held_out: pd.DataFrame | None = None) -> Predictor:
    """Train `model` on the rows that have statements, and return it.

    `held_out` is what you will score: it may be neither in `train` nor known to a model that
    this one builds on, and it is kept out of any unlabelled text.
    """
    examples = [e for e in frames.examples_of(train, "train") if e.annotation.count > 0]
    if not examples:
        raise StageLabError("train: no row has a count above 0; add some")
    scored = [] if held_out is None else frames.examples_of(held_out, "held_out")
    leakage.refuse_overlap(examples, scored)
    model.keep_out([example.sentence for example in scored])
    leakage.resolve_saved_models(model, [Fold(examples, scored)])
    model.fit(examples)
    return model


def predict(model: Predictor, sentences: pd.DataFrame | Iterable[str]) -> pd.DataFrame:
    """A row for each sentence, in their order and with their index."""
    _require_trained(model)
    if not isinstance(sentences, pd.DataFrame):
        phrases = [sentences] if isinstance(sentences, str) else sentences
        sentences = pd.Series(phrases if isinstance(phrases, pd.Series) else list(phrases))
        sentences = sentences.to_frame(PHRASE)
    given = frames.sentences_of(sentences)
    predicted = [annotation for _, annotation in model.predict_stream(given)]
    return frames.prediction_frame(given, predicted).set_axis(sentences.index)


def explain(model: Predictor, sentence: str) -> explaining.Explanation:
    """Why the model gives this sentence its count. A notebook shows the result as tables."""
    _require_trained(model)
    return explaining.explain(model, Sentence.from_phrase("1", sentence))


def _require_trained(model: Predictor) -> None:
    if not model.is_ready:
        raise StageLabError(f"this {type(model).__name__} is not trained; call fit(model, rows)")


def score(predictions: pd.DataFrame, gold: pd.DataFrame) -> pd.DataFrame:
    """One row with the task's metrics. Rows are joined by `sent-id`."""
    examples = frames.examples_of(gold, "gold")
    by_id = frames.predictions_of(predictions, "predictions")
    return pd.DataFrame([scores.score(*scores.join_by_id(examples, by_id, "predictions"))])


def compare(
    predictions: Mapping[str, pd.DataFrame],
    gold: pd.DataFrame,
    metric: str = "mae",
    against: str | None = None,
) -> pd.DataFrame:
    """A row for each name, best first, with intervals and a paired test against the best.

    Span scores can be gamed, so they bring the rows `majority` and `halves` with them.
    """
    require_one_of(scores.METRICS, "metric", metric)
    if not predictions:
        raise StageLabError("nothing to compare; give {NAME: PREDICTIONS, ...}")
    labels = Gold("gold", frames.examples_of(gold, "gold"))
    answers = {name: frames.predictions_of(frame, name) for name, frame in predictions.items()}
    entries = [Entry.of(name, "0", name, labels, own) for name, own in answers.items()]
    board = leaderboard.board_of(entries, metric, against)
    if board.missing_reference is not None:
        names = [model.name for model in board.models if metric in model.scores]
        require_one_of(names, f"model with a {metric}", board.missing_reference)
    table = pd.DataFrame(report.score_records([board])).set_index("model")
    of_runs = table.filter(regex="^(board|seeds)$|_(sd|published)$").columns
    return table.drop(columns=of_runs)
