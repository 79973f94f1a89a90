"""Which prepositional phrases and dates are optional. A preposition heads its phrase."""

from stage_lab.german import lexicon
from stage_lab.german.parse import Parse, Word, is_verb
from stage_lab.rules.clauses import VerbChain


def is_adjunct(parse: Parse, word: Word) -> bool:
    """True for a prepositional phrase or bare year that modifies a verb or a noun.

    That leaves out the verb's prepositional object (op), the agent of a passive (sbp) and
    "von" in place of a genitive (pg).
    """
    if word.dep not in ("mo", "mnr"):
        return False
    if not word.tag.startswith("APPR"):
        return word.tag == "CARD" and _names_date(word)
    # The tagger takes bullets for prepositions.
    if not word.text.isalpha() or not parse.children(word):
        return False
    following = parse.words[word.i + 1 : word.i + 2]
    return not any(w.text.lower() in lexicon.SET_PHRASE_ENDS for w in following)


def is_date(parse: Parse, phrase: Word) -> bool:
    # Two levels reach the year of "im Jahr 1990", but not that of a phrase further down.
    children = [child for child in parse.children(phrase) if child.dep == "nk"]
    below = [word for child in children for word in parse.children(child)]
    return any(map(_names_date, [phrase, *children, *below]))


def is_optional(parse: Parse, phrase: Word) -> bool:
    """Whether the sentence would be complete without this adjunct."""
    head = parse.words[phrase.head]
    if phrase.dep == "mo" and is_verb(head):
        return _is_optional_in_clause(parse, phrase, VerbChain.around(parse, head))
    return is_date(parse, phrase) or not _could_be_compound(phrase, head)


def _could_be_compound(phrase: Word, noun: Word) -> bool:
    """As "die Tür vom Haus" could be "die Haustür"."""
    return phrase.text.lower() in ("von", "vom") or noun.lemma.lower() in lexicon.EMPTY_NOUNS


def _is_optional_in_clause(parse: Parse, phrase: Word, clause: VerbChain) -> bool:
    adjuncts = [w for w in clause.dependents if w.dep == "mo" and is_adjunct(parse, w)]
    if len(adjuncts) > 1:
        # Each phrase of a stack counts, but a verb with no other complement needs one of them.
        undated = [w for w in adjuncts if not is_date(parse, w)]
        return clause.has_complement or phrase != (undated or adjuncts)[-1]
    if is_date(parse, phrase):
        only_dates = clause.full_verb.lemma == "sein" and not clause.has_complement
        return not (only_dates or clause.says_only_existence)
    return (
        clause.has_complement
        # A fronted phrase is what the sentence is about: "Im Zoo sieht man Tiere."
        and not clause.is_fronted(phrase)
        and not _is_implied(parse, phrase)
    )


def _is_implied(parse: Parse, phrase: Word) -> bool:
    """True for the goal of a movement ("auf den Tisch") and for a bare noun ("zu Fuß")."""
    preposition = phrase.text.lower()
    is_goal = preposition in ("ins", "ans", "aufs") or (
        preposition in lexicon.DIRECTIONS
        and any("Case=Acc" in child.morph for child in parse.children(phrase))
    )
    size = sum(not word.tag.startswith("$") for word in parse.subtree(phrase))
    return is_goal or (phrase.tag == "APPR" and size == 2)


def _names_date(word: Word) -> bool:
    return word.text.lower() in lexicon.MONTHS or bool(lexicon.YEAR_OR_DAY.fullmatch(word.text))
