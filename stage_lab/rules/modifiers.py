"""Which adjectives and adverbs narrow the meaning."""

import re

from stage_lab.german import lexicon
from stage_lab.german.parse import Parse, Word, is_verb
from stage_lab.rules.clauses import VerbChain


def is_narrowing_adjective(parse: Parse, word: Word) -> bool:
    if not _is_describing_attribute(word):
        return False
    # In "rote und blaue Hüte" the conjunct already adds the second statement.
    if any(child.dep == "cd" for child in parse.children(word)):
        return False
    noun = parse.words[word.head]
    siblings = parse.children(noun)
    if sum(map(_is_describing_attribute, siblings)) > 1:
        return True
    # After a definite article, a lone adjective only helps to name something known.
    is_definite = any(w.tag == "ART" and w.text.lower().startswith("d") for w in siblings)
    return (
        not is_definite
        and noun.lemma.lower() not in lexicon.EMPTY_NOUNS
        and not _is_listed(word, lexicon.GRADING_ADJECTIVES)
        and any(map(is_verb, parse.ancestors(word)))
    )


def is_narrowing_adverb(parse: Parse, word: Word) -> bool:
    verb = parse.words[word.head]
    if word.dep != "mo" or word.tag not in ("ADV", "ADJD") or not is_verb(verb):
        return False
    text = word.text.lower()
    is_manner = word.tag == "ADJD" and text.endswith(lexicon.MANNER_ENDINGS)
    if not (is_manner or text in lexicon.NARROWING_ADVERBS):
        return False
    if (
        word.tag == "ADJD"
        and VerbChain.around(parse, verb).full_verb.lemma in lexicon.LINKING_VERBS
    ):
        return False
    return text not in lexicon.FILLERS and _describes(word)


def _is_describing_attribute(word: Word) -> bool:
    # A capital inside the sentence marks part of a name: "das Rote Kreuz".
    is_name = word.text[0].isupper() and word.i > 0
    return word.tag == "ADJA" and word.dep == "nk" and not is_name and _describes(word)


def _describes(word: Word) -> bool:
    """False for numbers, quantifiers, comparatives and superlatives."""
    return (
        word.text[0].isalpha()
        and not re.search("Degree=(Cmp|Sup)", word.morph)
        and not _is_listed(word, lexicon.QUANTIFIERS)
    )


def _is_listed(adjective: Word, stems: frozenset[str]) -> bool:
    # The lemmas of adjectives differ between pipelines, so the ending is cut off instead.
    text = adjective.text.lower()
    return text in stems or lexicon.ADJECTIVE_ENDING.sub("", text) in stems
