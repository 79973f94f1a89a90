"""`add`: 32 counts and scores of words, phrases, readability and the rule parser."""

import functools
import re
from collections import ChainMap, Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from stage_lab.backends.analysis import Backend, Backends
from stage_lab.errors import Unavailable
from stage_lab.german.parse import Parse
from stage_lab.predictors.features import base
from stage_lab.predictors.features.base import FeatureGroup, Features
from stage_lab.rules import apply_rules
from stage_lab.support.text.words import PlainText, is_word
from stage_lab.types import Sentence

WORD_CLASSES = "ADJ ADP ADV AUX CCONJ DET NOUN NUM PART PRON PROPN PUNCT SCONJ".split()  # noqa: SIM905
PHRASES = ("S", "VP", "NP", "PP", "AP", "AVP")
DISJUNCTIONS = {"oder", "entweder", "beziehungsweise", "bzw."}
# Easy Language shows a compound's parts with a hyphen, a Mediopunkt or a look-alike.
_COMPOUND = re.compile(r"\w[-‐‑·∙ˑ][^\W\d_]")


@dataclass(eq=False, repr=False)
class AdditionalFeatures(FeatureGroup):
    """Where trees or complexity scores cannot be had for training, it goes without them."""

    pipeline: str = "de_core_news_sm"
    backends: Backends | None = None
    min_sentences: int = 5

    def prepare(self, sentences: Sequence[Sentence]) -> None:
        for part, backend in self._parts().items():
            try:
                backend.analyse(sentences)
            except Unavailable as error:
                self.left_out_[part] = str(error)

    def tools(self) -> list[Backend]:
        return list(self._parts().values())

    def measure(self, sentences: Sequence[Sentence]) -> list[Features]:
        outputs = {part: backend.analyse(sentences) for part, backend in self._parts().items()}
        parts = [base.measure_parses(sentences, self.pipeline, word_features)]
        if "constituency" in outputs:
            parts.append(base.measure_outputs(outputs["constituency"], tree_features))
        if "complexity" in outputs:
            parts.append([{"class_score": score} for score in outputs["complexity"]])
        return [dict(ChainMap(*row)) for row in zip(*parts, strict=True)]

    def _parts(self) -> dict[str, Backend]:
        backends = self.backends or Backends()
        parts = {"constituency": backends.trees(), "complexity": backends.complexity_scores()}
        return {part: backend for part, backend in parts.items() if part not in self.left_out_}


def word_features(sentence: Sentence, parse: Parse) -> Features:
    text = PlainText.of(sentence).text
    classes = Counter(word.pos for word in parse.words)
    lengths = [len(word.text) for word in parse.words if is_word(word.text)]
    joiners = [word.text.lower() for word in parse.words if word.pos == "CCONJ"]
    disjunctions = sum(joiner in DISJUNCTIONS for joiner in joiners)
    return {
        "token_count": len(parse.words),
        "verb_count": classes["VERB"],
        "conj_count": len(joiners) - disjunctions,
        "disj_count": disjunctions,
        "mean_chars_per_word": fmean(lengths or [0]),
        "flesch_reading_ease": _readability().flesch_reading_ease(text),
        "wiener_sachtextformel": _readability().wiener_sachtextformel(text, variant=1),
        "rule_count": apply_rules(parse).count,
        "num_compound": sum(bool(_COMPOUND.search(token)) for token in sentence.tokens),
        **{f"num_{name}": classes[name] for name in WORD_CLASSES},
    }


def tree_features(forest: str) -> Features:
    from nltk import Tree

    nodes = list(Tree.fromstring(f"(TOP {forest})").subtrees())
    labels = Counter(node.label() for node in nodes)

    def longer_than(words: int, label: str) -> int:
        phrases = (node for node in nodes if node.label() == label)
        return sum(sum(map(is_word, phrase.leaves())) > words for phrase in phrases)

    return {
        "is_sent": int(any(label.startswith(("S", "V")) for label in labels)),
        "big_np_count": longer_than(2, "NP"),
        "big_pp_count": longer_than(3, "PP"),
        **{f"num_{label}": labels[label] for label in PHRASES},
    }


@functools.cache
def _readability() -> Any:
    # textstat's shared instance is English, and downloads a dictionary.
    from textstat.textstat import textstatistics

    statistics = textstatistics()
    statistics.set_lang("de")
    return statistics
