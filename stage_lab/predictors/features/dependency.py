"""`dep`: the paths from a root to each leaf of the dependency tree."""

from collections.abc import Sequence
from statistics import fmean

from stage_lab.german.parse import Parse
from stage_lab.predictors.features.base import FeatureGroup, Features, measure_parses
from stage_lab.types import Sentence


class DependencyFeatures(FeatureGroup):
    def __init__(self, pipeline: str = "de_core_news_sm", min_sentences: int = 5) -> None:
        self.pipeline = pipeline
        self.min_sentences = min_sentences

    def measure(self, sentences: Sequence[Sentence]) -> list[Features]:
        return measure_parses(sentences, self.pipeline, dependency_features)


def dependency_features(sentence: Sentence, parse: Parse) -> Features:
    features: Features = {}
    lengths = []
    for word in parse.words:
        below_root = [word, *parse.ancestors(word)][:-1]
        path = "".join(f"{step.dep}#" for step in reversed(below_root))
        if path:
            features[path] = 1
        if not parse.children(word):
            features[path + word.pos] = 1
            lengths.append(len(below_root))
    return features | {
        "min_dep_length": min(lengths, default=0),
        "max_dep_length": max(lengths, default=0),
        "mean_dep_length": fmean(lengths or [0]),
        "num_dep_paths": len(lengths),
        "num_root": len(parse.roots),
        "num_root_childs": sum(len(parse.children(root)) for root in parse.roots),
    }
