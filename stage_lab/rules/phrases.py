"""The phrases inside a clause that add a statement."""

from stage_lab.backends.dependency import Parse, Word
from stage_lab.rules import lexicon
from stage_lab.rules.clauses import is_verb


def phrase_rule(parse: Parse, word: Word) -> str | None:
    """The rule by which the phrase under `word` is a statement, if any."""
    head = parse.words[word.head]
    if word.dep == "cj" and not is_verb(word):
        return "conjunct"
    if word.tag == "ADJA" and word.dep == "nk" and _describes(word):
        return "adjective"
    if word.tag.startswith("APPR") and word.dep in ("mo", "mnr"):
        words = parse.subtree(word)
        if any(w.text.lower() in lexicon.FORMULA_NOUNS for w in words):
            return None
        if word.dep == "mo" and not any(c.dep in ("oa", "pd") for c in parse.children(head)):
            return None
        if any(lexicon.YEAR_OR_DAY.fullmatch(w.text) for w in words):
            return "date"
        return "prepositional_phrase"
    return None


def _describes(word: Word) -> bool:
    return "Degree=Pos" in word.morph and not word.text.lower().startswith(
        tuple(lexicon.QUANTIFIERS)
    )
