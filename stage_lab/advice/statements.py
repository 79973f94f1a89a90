"""Which constructions put a sentence over the limit, by its parse and the model's count."""

import re
from collections.abc import Sequence

from stage_lab.advice.checks.other import RULE as OTHER
from stage_lab.advice.excuses import count_that_matters, has_excuse, is_set_apart
from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rewriting.splitting import split
from stage_lab.advice.rule import Construction, Fault, Found, Rule
from stage_lab.german.parse import Word
from stage_lab.types import Annotation


def surplus_statements(
    sentence: Parsed, constructions: Sequence[Construction], limit: int
) -> list[tuple[Rule, Fault]]:
    """A fault for each construction. Those with a rewrite come first."""
    annotation = sentence.annotation
    if not annotation or not annotation.count:
        return []
    # Most sentences end here, which saves the time.
    if annotation.count < 2 and not (re.search("[K,(-]", sentence.shape) or sentence.clauses[1:]):
        return []
    faults: list[tuple[Rule, Fault]] = []
    explained: set[Word] = set()
    for rule, found in _fitting(sentence, annotation, constructions, limit).items():
        if not explained.issuperset(found):  # The items of a list are no pairs as well.
            ranges = sentence.ranges(word for words in found.values() for word in words)
            fix = split(sentence, rule)
            sure = fix is not None and rule.is_sure(sentence)
            faults.append((rule, Fault(ranges, fix, (0, len(sentence.written)), sure=sure)))
            explained.update(found)
    if faults and faults[0][0].level != "note" and _is_overloaded(sentence, limit):
        faults[0] = faults[0][0], faults[0][1]._replace(level="split")
    return sorted(faults, key=lambda pair: pair[1].fix is None)


def _is_overloaded(sentence: Parsed, limit: int) -> bool:
    """Well past the limits of both words and statements, a sentence needs no clause to be split."""
    is_long = len(sentence.written.split()) > 1.5 * sentence.settings.max_words
    return is_long and count_that_matters(sentence) >= limit + 3


def _fitting(
    sentence: Parsed, annotation: Annotation, constructions: Sequence[Construction], limit: int
) -> dict[Construction, Found]:
    count = count_that_matters(sentence)
    found = {
        rule: statements
        for rule in constructions
        if (rule.is_plain or count > limit) and (statements := rule.statements(sentence))
    }
    if count <= limit:
        further = {head for statements in found.values() for head in statements}
        return found if len(further) >= limit else {}
    if not has_excuse(sentence, annotation):
        return found or {OTHER: {sentence.words[0]: sentence.body}}
    # The model may have counted what raises no level, so a note needs the support of its spans.
    return {
        rule: statements
        for rule, statements in found.items()
        if rule.level != "note" or is_set_apart(sentence, list(statements), annotation)
    }
