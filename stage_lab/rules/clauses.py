"""Verbs and the clauses that they head."""

from stage_lab.backends.dependency import Parse, Word
from stage_lab.rules import lexicon


def is_verb(word: Word) -> bool:
    return word.tag.startswith("V")


def is_finite(word: Word) -> bool:
    return word.tag.endswith(("FIN", "IMP"))


def has_verb(parse: Parse) -> bool:
    """False for a fragment, which the task gives count 0."""
    return any(is_verb(word) or word.pos in ("VERB", "AUX") for word in parse.words)


def clause_heads(parse: Parse) -> list[Word]:
    """The verb at the top of each clause that says something of its own."""
    return [w for w in parse.words if _heads_clause(parse, w) and not _is_opener(parse, w)]


def _heads_clause(parse: Parse, word: Word) -> bool:
    if not is_verb(word):
        return False
    if is_finite(word) or word.dep == "cj":
        return True
    return word.tag == "VVIZU" or any(c.dep in ("pm", "cp") for c in parse.children(word))


def _is_opener(parse: Parse, verb: Word) -> bool:
    return (
        verb.i > 0
        and verb.text.lower() in lexicon.OPENER_VERBS
        and parse.words[verb.i - 1].text.lower() in lexicon.OPENER_SUBJECTS
        and verb.i + 1 < len(parse.words)
        and parse.words[verb.i + 1].text in (":", ",")
    )
