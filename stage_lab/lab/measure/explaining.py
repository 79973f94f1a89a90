"""Why a model gave a sentence its count: Shapley values of the words, and of the features."""

import itertools
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from rich.console import Group
from scipy import sparse

from stage_lab.errors import StageLabError, Unavailable
from stage_lab.lab.display.mistakes import spell_out
from stage_lab.lab.display.tables import Cell, Table
from stage_lab.predictors import classifiers
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.beliefs import from_annotation, resized
from stage_lab.predictors.feature_classifier import FeatureClassifier
from stage_lab.support.text.words import word_indices
from stage_lab.types import Annotation, Sentence

log = logging.getLogger(__name__)

SAMPLES_PER_PART = 40
FEATURES_SHOWN = 10
LEAST_CHANCE_SHOWN = 0.005


@dataclass(frozen=True)
class Explanation:
    """`words` and `features` hold what each adds to the chance of each count, a count a column.

    Their first row has the chances without any, so each column adds up to the model's chance.
    """

    sentence: Sentence
    answer: Annotation
    chances: pd.Series
    words: pd.DataFrame | None
    features: pd.DataFrame | None

    def tables(self) -> list[Table]:
        spans = "".join(f" [{words}]" for words in spell_out(self.sentence, self.answer))
        said = f"The model counts {self.answer.count}{spans and ':'}{spans}"
        notes = []
        if not self.answer.answered:
            notes.append("It gave no usable answer, which is taken as one statement.")
        if not self.answer.count_probabilities:
            notes.append("It gives no probabilities, so each of its answers counts as certain.")
        likely = self.chances[self.chances >= LEAST_CHANCE_SHOWN]
        chances = [[count, f"{chance:.1%}"] for count, chance in likely.items()]
        tables = [Table("The chance of each count", ["Count", "Chance"], chances, notes, said)]
        if self.words is not None:
            tables.append(self._table("What each word adds to the chance", "Word", self.words))
        if self.features is not None:
            most = self.features.iloc[: FEATURES_SHOWN + 1].copy()
            most.loc["(all others)"] = self.features.iloc[FEATURES_SHOWN + 1 :].sum()
            tables.append(self._table("The features that weighed most", "Feature", most))
        return tables

    def _table(self, title: str, part: str, shares: pd.DataFrame) -> Table:
        shown = shares.loc[:, shares.abs().max() >= LEAST_CHANCE_SHOWN]
        # Adding 0 turns -0.0 into 0.0.
        rows: list[list[Cell]] = [
            [name, *(f"{round(share, 3) + 0:+.1%}" for share in row)]
            for name, *row in shown.itertuples()
        ]
        rows.append(["(sum)", *(f"{chance:.1%}" for chance in self.chances[shown.columns])])
        return Table(title, [part, *(f"Count {count}" for count in shown.columns)], rows)

    def __rich__(self) -> Group:
        return Group(*self.tables())

    def _repr_markdown_(self) -> str:
        return "\n".join(table.markdown() for table in self.tables())


def explain(model: Predictor, sentence: Sentence) -> Explanation:
    if not (places := word_indices(sentence)):
        raise StageLabError(f"'{sentence.phrase}' holds no word; give a sentence")
    [answer] = model.predict([sentence])
    counts = range(1, max(len(answer.count_probabilities), answer.count + 1) + 1)
    chances = pd.Series(_chances([answer], counts)[0], counts)

    def with_words(masks: np.ndarray) -> list[Annotation]:
        kept = np.ones((len(masks), len(sentence.tokens)), bool)
        kept[:, places] = masks
        parts = [tuple(itertools.compress(sentence.tokens, row)) for row in kept]
        return model.predict([replace(sentence, tokens=tokens) for tokens in parts])

    words = features = None
    if isinstance(model, FeatureClassifier):
        fit, second = model, model.fallback_
        if second and answer.without == second.without:
            fit = second
        elif second:
            log.warning("shortened sentences go to the second fit, so the words' shares are rough")
        features = _feature_shares(fit, sentence, counts)
    try:
        names = [sentence.tokens[place] for place in places]
        words = _shapley(with_words, ["(no words)", *names], counts)
    except Unavailable as error:
        log.warning("cannot weigh the words, since that needs new sentences; %s", error)
    return Explanation(sentence, answer, chances, words, features)


def _feature_shares(fit: FeatureClassifier, sentence: Sentence, counts: range) -> pd.DataFrame:
    """The weightiest first. A feature is left out by setting it to 0, its least in training."""
    names = np.array([f"{key}: {name}" for key, g in fit.groups_.items() for name in g.names_])
    blocks = [group.transform([sentence]) for group in fit.groups_.values()]
    values = sparse.hstack(blocks).toarray()[0, fit.columns_]
    present = np.flatnonzero(values)

    def with_features(masks: np.ndarray) -> list[Annotation]:
        rows = sparse.csr_matrix(masks) @ sparse.diags(values, format="csr")[present]
        return classifiers.predict(fit.classifier_, rows)

    shares = _shapley(with_features, ["(no features)", *names[fit.columns_][present]], counts)
    weights = shares.abs().sum(axis=1).to_numpy()[1:]
    return shares.iloc[[0, *(1 + np.argsort(-weights, kind="stable"))]]


def _shapley(
    answer: Callable[[np.ndarray], list[Annotation]], names: Sequence[str], counts: range
) -> pd.DataFrame:
    """`answer` takes rows that say which parts are there. The first name is for none of them."""
    import shap

    def chances(masks: np.ndarray) -> np.ndarray:
        return _chances(answer(masks), counts)

    if not (parts := len(names) - 1):
        return pd.DataFrame(chances(np.zeros((1, 0))), names, counts)
    explainer = shap.KernelExplainer(chances, np.zeros((1, parts)))
    state = np.random.get_state()  # shap draws from NumPy's global generator.
    np.random.seed(0)
    try:
        shares = explainer.shap_values(
            np.ones(parts), nsamples=SAMPLES_PER_PART * parts, l1_reg=False, silent=True
        )
    finally:
        np.random.set_state(state)
    return pd.DataFrame([explainer.expected_value, *shares], names, counts)


def _chances(answers: Sequence[Annotation], counts: range) -> np.ndarray:
    given = (from_annotation(replace(answer, spans=None), ()).counts for answer in answers)
    return np.array([resized(chances, len(counts)) for chances in given])
