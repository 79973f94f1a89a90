"""What a model counts as a statement by the task's rules, but no editor would split off."""

import functools
import re
from collections.abc import Sequence

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.phrases import is_genitive, required_phrases
from stage_lab.german.parse import Word
from stage_lab.rules.clauses import opener_words
from stage_lab.types import Annotation


@functools.lru_cache(maxsize=1)
def count_that_matters(sentence: Parsed) -> int:
    """The model's count, less each statement that is only a term, a genitive or a lead-in."""
    annotation = sentence.annotation
    if not annotation or not annotation.spans:
        return annotation.count if annotation else 0
    excused = sentence.fixed | opener_words(sentence.tree)
    for noun in re.finditer("(?<=[NE])PD?A*[NE]+", sentence.shape):
        if is_genitive(sentence, sentence.words[noun.start()]):
            excused |= set(range(*noun.span()))
    if lead_in := re.match("[^P,K:]+:(?=.*V)", sentence.shape):
        excused |= set(range(lead_in.end()))
    tokens = {sentence.words[index].token for index in excused}
    return max(1, annotation.count - sum(tokens.issuperset(span) for span in annotation.spans))


def has_excuse(sentence: Parsed, annotation: Annotation) -> bool:
    """Whether the sentence has anything that would explain a higher count."""
    return bool(
        sentence.fixed
        or ":" in sentence.shape[:-1]
        or opener_words(sentence.tree)
        or is_set_apart(sentence, required_phrases(sentence), annotation)
    )


def is_set_apart(sentence: Parsed, heads: Sequence[Word], annotation: Annotation) -> bool:
    """Whether a statement has words of one of these phrases, but not the word that it hangs on."""
    if not annotation.spans:
        return bool(heads)
    for head in heads:
        above = next((w for w in sentence.tree.ancestors(head) if w.dep != "cd"), head)
        own = {word.token for word in sentence.tree.subtree(head) if word.i not in sentence.fixed}
        if any(own.intersection(span) and above.token not in span for span in annotation.spans):
            return True
    return False
