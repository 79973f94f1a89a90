"""Between spans and their head tokens, along a dependency parse (FriGHt §3)."""

from collections.abc import Collection, Sequence

from stage_lab.german.parse import Parse, Word
from stage_lab.types import Annotation, Span


def span_heads(tree: Parse, spans: Sequence[Span]) -> set[int]:
    """The highest token of each span. Overlapping spans may share one."""

    def height(token: int) -> tuple[bool, int, int]:
        word = tree.main_words[token]
        return word.tag.startswith("$"), tree.depth(word), token

    parsed = ([token for token in span if token in tree.main_words] for span in spans)
    return {min(tokens, key=height) for tokens in parsed if tokens}


def expand_heads(tree: Parse, heads: Collection[int]) -> Annotation:
    """One statement per head, holding the tokens below it that no lower head has taken.

    Expanding from the lowest head up gives each token to the nearest head above it.
    """
    if len(heads) < 2:
        return Annotation(1, ())
    spans = {head: [head] for head in heads}
    for token, word in tree.main_words.items():
        if token not in spans and not _is_left_out(word):
            owner = next((w.token for w in tree.ancestors(word) if w.token in spans), None)
            if owner is not None:
                spans[owner].append(token)
    return Annotation(len(spans), tuple(sorted(tuple(sorted(span)) for span in spans.values())))


def _is_left_out(word: Word) -> bool:
    """Articles, punctuation and coordinating conjunctions."""
    return word.tag in {"ART", "KON"} or word.tag.startswith("$") or word.dep == "cd"
