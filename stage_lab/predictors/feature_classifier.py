"""A classical classifier of the count, on the feature groups of KlarTextCoders §4.2."""

import gzip
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import compress
from operator import not_
from pathlib import Path
from typing import Any, Self

from pydantic import PositiveInt
from scipy import sparse

from stage_lab.backends.analysis import Backend, Backends, LiveBackends
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.files import read_json
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors import classifiers, estimators
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.features import importance
from stage_lab.predictors.features.additional import AdditionalFeatures
from stage_lab.predictors.features.amr import AmrFeatures
from stage_lab.predictors.features.base import FeatureGroup
from stage_lab.predictors.features.dependency import DependencyFeatures
from stage_lab.predictors.features.embedding import EmbeddingFeatures
from stage_lab.predictors.features.own import OwnGroup
from stage_lab.support.signatures import checked
from stage_lab.types import Annotation, Example, Sentence

log = logging.getLogger(__name__)

Group = FeatureGroup | OwnGroup
FALLBACK = "fallback"
FEATURES = "features.json.gz"


@dataclass
class FeatureClassifier(Predictor):
    """Published tool outputs serve only the corpus. Where a live tool is missing, a second fit
    on the features that this machine can compute answers for all other sentences.
    """

    classifier: str | dict[str, Any] = "random_forest"
    params: dict[str, Any] = field(default_factory=dict)
    features: list[str | dict[str, Any]] = field(
        default_factory=lambda: ["dep", "amr", "add", "bert"]
    )
    min_sentences: int = 5
    pipeline: str = "de_core_news_sm"
    encoder: str = "google-bert/bert-base-german-cased"
    projection: str = "umap"
    dimensions: int = 10
    backends: dict[str, Any] = field(default_factory=dict)
    top_per_group: PositiveInt | None = None
    top_overall: PositiveInt | None = None
    importances: bool = False
    strict: bool = False
    seed: int = 0
    fallback: bool = True

    needs_trust = True  # Its back ends load checkpoints of their own.

    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        if left_out := self._fit(examples, monitor, Backends):
            reasons = list(left_out.values())
            monitor.note("why_left_out", "\n".join(reasons))
            why = reasons[0] if len(reasons) == 1 else "`stage-lab doctor` tells how to get them"
            log.warning("leaving out the %s features; %s", ", ".join(left_out), why)
        if self.fallback and not self.strict and not self._serves_any_sentence():
            log.info("Fitting again on the features that this machine can compute for new text.")
            with suppress(Unavailable):  # There are none.
                second = replace(self, importances=False)
                second._fit(examples, SILENT, LiveBackends)
                self.fallback_: FeatureClassifier | None = second
        return self

    def _fit(
        self, examples: Sequence[Example], monitor: Monitor, backends: type[Backends]
    ) -> dict[str, str]:
        """Returns why each of the features that it left out could not be had."""
        self.fallback_ = None
        limits = {"top_per_group": self.top_per_group, "top_overall": self.top_overall}
        vars(self).update(checked(type(self), limits, "model."))
        self.classifier_ = classifiers.build(self.classifier, self.params, self.seed)
        counts = [example.annotation.count for example in examples]
        sentences = [example.sentence for example in examples]
        blocks, left_out = self._fit_groups(self._new_groups(backends), sentences, counts)
        monitor.note("features_used", ",".join(blocks))
        monitor.note("features_left_out", ",".join(left_out) or "none")
        matrix = sparse.hstack(list(blocks.values()), format="csr")
        self.columns_ = list(range(matrix.shape[1]))
        if self.importances or any(limits.values()):
            names = {name: group.names_ for name, group in self.groups_.items()}
            self.columns_ = importance.select(
                matrix, counts, names, self.top_per_group, self.top_overall, self.seed, monitor
            )
        monitor.metric("features", len(self.columns_))
        classifiers.fit(self.classifier_, matrix[:, self.columns_], counts)
        return left_out

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        if not self.fallback_:
            return self._answers(sentences, self.without or None)
        by_tool = [tool.serves(sentences) for tool in self._tools()]
        served = list(map(all, zip(*by_tool, strict=True)))
        first = iter(self._answers(list(compress(sentences, served)), self.without))
        second = iter(self.fallback_.predict(list(compress(sentences, map(not_, served)))))
        return [next(first if is_served else second) for is_served in served]

    @property
    def without(self) -> str:
        """The sources of the features that were chosen but left out, as in `amr+complexity`."""
        groups = {name for name in self.features if isinstance(name, str)} - self.groups_.keys()
        parts = {part for group in self.groups_.values() for part in group.left_out_}
        return "+".join(sorted(groups | parts))

    def _answers(self, sentences: Sequence[Sentence], without: str | None) -> list[Annotation]:
        if not sentences:
            return []
        answers = classifiers.predict(self.classifier_, self._transform(sentences))
        return [replace(answer, without=without) for answer in answers]

    def _tools(self) -> list[Backend]:
        return [tool for group in self.groups_.values() for tool in group.tools()]

    def _serves_any_sentence(self) -> bool:
        return all(tool.is_live for tool in self._tools())

    def save_state(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        states = {}
        for number, (name, group) in enumerate(self.groups_.items()):
            if isinstance(group, OwnGroup):
                estimators.save(group.transformer, folder / f"group{number}.skops")
            states[name] = None if isinstance(group, OwnGroup) else group.state()
        saved = json.dumps({"groups": states, "columns": self.columns_}).encode()
        (folder / FEATURES).write_bytes(gzip.compress(saved, compresslevel=1, mtime=0))
        is_built_in = isinstance(self.classifier, str)
        estimators.save(self.classifier_, folder / "classifier.skops", is_built_in)
        if self.fallback_:
            self.fallback_.save_state(folder / FALLBACK)
        elif self.fallback and not self._serves_any_sentence():
            log.warning(
                "this model knows only the corpus's sentences until its parsers are installed; "
                "`stage-lab doctor` tells how"
            )

    def load_state(self, folder: Path) -> None:
        self.backends = asdict(Backends(**self.backends).reopened())
        ours = self._our_groups(Backends)
        if (folder / FEATURES).is_file():
            saved = json.loads(gzip.decompress((folder / FEATURES).read_bytes()))
        else:  # Older models.
            saved = read_json(folder / "features.json")
        # A manifest's `_target_` is never called: the fitted transformer is read as data.
        self.groups_: dict[str, Group] = {
            name: OwnGroup(estimators.load(folder / f"group{number}.skops"))
            if state is None
            else ours[name].restore(state)
            for number, (name, state) in enumerate(saved["groups"].items())
        }
        self.columns_ = saved["columns"]
        self.classifier_ = estimators.load(folder / "classifier.skops")
        self.fallback_ = replace(self) if (folder / FALLBACK).is_dir() else None
        if self.fallback_:
            self.fallback_.load_state(folder / FALLBACK)

    def _our_groups(self, kind: type[Backends]) -> dict[str, FeatureGroup]:
        backends = kind(**checked(Backends, self.backends, "model.backends."))
        least = self.min_sentences
        return {
            "dep": DependencyFeatures(self.pipeline, least),
            "amr": AmrFeatures(backends, least),
            "add": AdditionalFeatures(self.pipeline, backends, least),
            "bert": EmbeddingFeatures(
                self.encoder, self.projection, self.dimensions, self.seed, least
            ),
        }

    def _new_groups(self, backends: type[Backends]) -> dict[str, Group]:
        ours, chosen = self._our_groups(backends), self.features
        own = [one for one in chosen if isinstance(one, dict) and estimators.TARGET in one]
        if not chosen or any(one not in [*ours, *own] for one in chosen):
            raise StageLabError(
                f"model.features is {chosen}; give a list of some of [{','.join(ours)}] "
                "and {_target_:MODULE.CLASS}"
            )
        groups: dict[str, Group] = {name: group for name, group in ours.items() if name in chosen}
        for setting in own:
            methods = "fit_transform", "transform"
            transformer = estimators.build_own(setting, "model.features", self.seed, *methods)
            name = type(transformer).__name__
            name += str(len(groups)) if name in groups else ""
            groups[name] = OwnGroup(transformer)
        return groups

    def _fit_groups(
        self, groups: dict[str, Group], sentences: Sequence[Sentence], counts: list[int]
    ) -> tuple[dict[str, Any], dict[str, str]]:
        """The matrices of the groups that can be had, and why the others cannot."""
        self.groups_, blocks, left_out = {}, {}, {}
        for name, group in groups.items():
            try:
                blocks[name] = group.fit_transform(sentences, counts)
            except Unavailable as error:
                left_out[name] = str(error)
            else:
                self.groups_[name] = group
                left_out |= {f"{name}.{part}": why for part, why in group.left_out_.items()}
            if left_out and self.strict:
                break
        if left_out and (self.strict or not blocks):
            name, reason = next(iter(left_out.items()))
            why = "strict=true" if self.strict else "there are no others"
            raise Unavailable(f"cannot go without the {name} features, as {why}; {reason}")
        if not any(block.shape[1] for block in blocks.values()):
            raise StageLabError(
                f"no feature is in {self.min_sentences} training sentences; "
                "add training rows or lower model.min_sentences"
            )
        return blocks, left_out

    def _transform(self, sentences: Sequence[Sentence]) -> Any:
        blocks = []
        for name, group in self.groups_.items():
            try:
                blocks.append(group.transform(sentences))
            except Unavailable as error:
                raise Unavailable(
                    f"this model cannot predict without its {name} features; {error}. "
                    "See `stage-lab doctor`"
                ) from error
        return sparse.hstack(blocks, format="csr")[:, self.columns_]
