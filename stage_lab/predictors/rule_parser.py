"""The rule parser of KlarTextCoders (section 4.1), with spans and the rule behind each."""

from collections.abc import Sequence
from dataclasses import dataclass

from stage_lab.backends.dependency import parse
from stage_lab.predictors.base import Predictor
from stage_lab.rules import apply_rules
from stage_lab.types import Annotation, Sentence


@dataclass
class RuleParser(Predictor):
    """Applies the annotation guidelines to a spaCy parse. It learns nothing."""

    pipeline: str = "de_core_news_md"

    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        return [apply_rules(parsed) for parsed in parse(sentences, self.pipeline)]
