"""`amr`: the paths through the meaning graph of the sentence's English translation."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

from stage_lab.backends.analysis import Backend, Backends
from stage_lab.predictors.features.base import FeatureGroup, Features, measure_outputs
from stage_lab.support.text.words import word_indices
from stage_lab.types import Sentence

log = logging.getLogger(__name__)

RolePath = tuple[str, ...]


class AmrFeatures(FeatureGroup):
    def __init__(self, backends: Backends | None = None, min_sentences: int = 5) -> None:
        self.backends = backends
        self.min_sentences = min_sentences

    def tools(self) -> list[Backend]:
        return [(self.backends or Backends()).graphs()]

    def measure(self, sentences: Sequence[Sentence]) -> list[Features]:
        graphs = (self.backends or Backends()).graphs().analyse(sentences)
        rows = measure_outputs(graphs, amr_features)
        pairs = zip(sentences, rows, strict=True)
        if failed := [s.id for s, row in pairs if not row["amr_length"] and word_indices(s)]:
            log.warning(
                "the AMR parser gave no readable graph for %d of %d sentences (first: id %s); "
                "they count as empty graphs",
                len(failed),
                len(sentences),
                failed[0],
            )
        return rows


def amr_features(text: str) -> Features:
    """The paths of all graphs in a PENMAN text, and their number of triples."""
    import penman

    try:
        trees = list(penman.iterparse(text))
    except penman.DecodeError:
        trees = []
    features: Features = {"amr_length": 0}
    for tree in trees:
        ends = list(_paths(tree.node, (), {variable for variable, _ in tree.nodes()}))
        longest = max((len(path) for path, _ in ends), default=0)
        features["amr_length"] += len(ends)
        for path, value in ends:
            features["".join(path)] = 1
            if value and len(path) == longest:
                features["".join(path) + value] = 1
    return features


def _paths(node: Any, above: RolePath, variables: set[str]) -> Iterator[tuple[RolePath, str]]:
    """Each path with the concept or constant at its end, if any."""
    for role, target in node[1]:
        path = (*above, "instance:" if role == "/" else f"{role.lstrip(':').lower()}:")
        if isinstance(target, tuple):
            yield path, ""
            yield from _paths(target, path, variables)
        else:
            # A second mention of a node ends the path, so cycles do no harm.
            is_mention = role != "/" and target in variables
            yield path, "" if is_mention or target is None else target
