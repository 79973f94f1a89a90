"""A model's worst errors, in words."""

from collections.abc import Sequence

from stage_lab.lab.display.tables import Cell
from stage_lab.types import Annotation, Example, Sentence

WORST_ERRORS = 50


def worst_errors(gold: Sequence[Example], predicted: Sequence[Annotation]) -> list[dict[str, Cell]]:
    wrong = [(g, p) for g, p in zip(gold, predicted, strict=True) if p.count != g.annotation.count]
    wrong.sort(key=lambda pair: -abs(pair[0].annotation.count - pair[1].count))
    return [
        {"id": g.sentence.id, **beside_gold(g, p), "rules": " ".join(p.rules)}
        for g, p in wrong[:WORST_ERRORS]
    ]


def beside_gold(example: Example, answer: Annotation) -> dict[str, Cell]:
    return {
        "sentence": example.sentence.phrase,
        "gold": example.annotation.count,
        "predicted": answer.count,
        "gold_statements": " | ".join(spell_out(example.sentence, example.annotation)),
        "predicted_statements": " | ".join(spell_out(example.sentence, answer)),
    }


def spell_out(sentence: Sentence, annotation: Annotation) -> list[str]:
    tokens = list(enumerate(sentence.tokens))
    return [" ".join(word for i, word in tokens if i in span) for span in annotation.spans or ()]
