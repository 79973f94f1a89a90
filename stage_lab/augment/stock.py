"""What composed rows are made of: the plain clauses, phrases and words of labelled sentences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stage_lab.german import lexicon
from stage_lab.german.parse import Parse, Word, is_finite, is_verb
from stage_lab.rules import apply_rules
from stage_lab.rules.clauses import VerbChain, heads_clause
from stage_lab.rules.modifiers import is_narrowing_adjective, is_narrowing_adverb
from stage_lab.rules.prepositions import is_adjunct, is_optional
from stage_lab.types import Example

MAX_HOST_WORDS = 10
DETERMINERS = ("ART", "PPOSAT", "PIAT", "CARD")
# With the dative, or with no choice of case, these give a circumstance that no verb asks for.
CIRCUMSTANCES = lexicon.words(
    "in im am an auf bei beim mit nach vor seit unter neben hinter während wegen trotz für ohne"
)


class Noun(NamedTuple):
    determiner: str
    text: str
    case: str
    gender: str  # "Plur" stands in for the gender of a plural.

    @classmethod
    def of(cls, parse: Parse, word: Word) -> "Noun":
        before = [w for w in parse.children(word) if w.i < word.i]
        determiner = next((w.text.lower() for w in before if w.tag in DETERMINERS), "")
        name = " ".join(w.text for w in (*before, word) if w.dep == "pnc" or w is word)
        gender = "Plur" if form(word, "Number") == "Plur" else form(word, "Gender")
        return cls(determiner, name, form(word, "Case"), gender)

    def inflect(self, adjective: str) -> str:
        """The adjective's stem with the ending that it takes before this noun."""
        if self.gender == "Plur":
            is_weak = self.case == "Dat" or self.determiner.endswith(("die", "eine", "alle"))
            return adjective + ("en" if is_weak else "e")
        if self.determiner in ("ein", "kein", "sein", "ihr", "mein", ""):
            masculine = "en" if self.case == "Acc" else "er"
            return adjective + {"Masc": masculine, "Neut": "es"}.get(self.gender, "e")
        is_first_form = self.case == "Nom" or (self.case == "Acc" and self.gender != "Masc")
        return adjective + ("e" if is_first_form else "en")


@dataclass(frozen=True)
class Host:
    """A main clause whose label leaves no doubt. `words` lacks the closing mark."""

    example: Example
    parse: Parse
    words: Sequence[Word]
    clause: VerbChain

    @property
    def verb(self) -> Word:
        return self.clause.verbs[0]

    @property
    def subject(self) -> Word | None:
        return next((word for word in self.clause.dependents if word.dep == "sb"), None)

    @property
    def agreement(self) -> str:
        """Equal for clauses that can swap subjects. Empty unless the subject opens the clause."""
        opens = self.subject and self.parse.subtree(self.subject) == self.words[: self.verb.i]
        if not opens or self.words[0].tag.startswith("PW"):
            return ""
        return "Plur" if self.verb.text.endswith(("n", "sind")) else form(self.verb, "Person")


class Stock:
    """Sentences that hold one of the `reserved` words, in any inflection, give nothing."""

    def __init__(
        self, examples: Sequence[Example], parses: Sequence[Parse], reserved: Iterable[str]
    ) -> None:
        self._reserved = set(map(_stem, reserved))
        self.hosts: list[Host] = []
        nouns, words = defaultdict(set), defaultdict(set)
        for example, parse in zip(examples, parses, strict=True):
            if not all(self.allows(word.text) for word in parse.words):
                continue
            if host := _host(example, parse):
                self.hosts.append(host)
            for word in parse.words:
                if word.tag in ("NN", "NE") and word.text[0].isupper() and word.dep != "pnc":
                    noun = Noun.of(parse, word)
                    for kind in _kinds_of_noun(parse, word, noun):
                        nouns[kind].add(noun)
                elif word.text.isalpha() and word.text.islower():
                    stem = lexicon.ADJECTIVE_ENDING.sub("", word.text)
                    words[_kind_of_word(parse, word)].add(stem if word.tag == "ADJA" else word.text)
        self.nouns = {kind: sorted(found) for kind, found in nouns.items()}
        """By "name", "bare", a case, or the preposition that they follow."""
        self.words = {kind: sorted(found) for kind, found in words.items()}
        """By "adjective" and "adverb"."""

    def allows(self, word: str) -> bool:
        return _stem(word) not in self._reserved


def form(word: Word, feature: str) -> str:
    found = re.search(rf"{feature}=(\w+)", word.morph)
    return found[1] if found else ""


def _stem(word: str) -> str:
    return re.sub("(?<=...)(e[mnrst]?|[nst])$", "", word.lower().replace("-", ""))


def _host(example: Example, parse: Parse) -> Host | None:
    words = [word for word in parse.words if word.text not in ".!?"]
    verbs = [word for word in words if heads_clause(parse, word)]
    is_plain_clause = (
        verbs == parse.roots
        and len(verbs) == 1
        and is_finite(verbs[0])
        and 2 <= len(words) <= MAX_HOST_WORDS
        and tuple(words) == parse.words[: len(words)]
        and words[0].tag not in ("KON", "KOUS")
        and all(word.text[0].isalnum() or word.text == "," for word in words)
    )
    if not is_plain_clause or example.training_spans is None:
        return None
    clause = VerbChain.around(parse, verbs[0])
    if any(_is_disputed(parse, clause, word) for word in words):
        return None
    is_agreed = apply_rules(parse).count == example.annotation.count
    return Host(example, parse, words, clause) if is_agreed else None


def _is_disputed(parse: Parse, clause: VerbChain, word: Word) -> bool:
    """Alone such a word often goes uncounted, but next to others of its kind it would count."""
    if word.tag == "ADJA":
        is_quantifier = lexicon.ADJECTIVE_ENDING.sub("", word.text.lower()) in lexicon.QUANTIFIERS
        return not (is_quantifier or is_narrowing_adjective(parse, word))
    if is_adjunct(parse, word) and not is_optional(parse, word):
        return clause.has_complement or not is_verb(parse.words[word.head])
    return word.tag == "ADJD" and word.dep == "mo" and not is_narrowing_adverb(parse, word)


def _kinds_of_noun(parse: Parse, word: Word, noun: Noun) -> Iterable[str]:
    head = parse.words[word.head]
    if noun.determiner:
        yield noun.case
    elif head.tag != "APPRART" and noun.case != "Gen":
        yield "name" if word.tag == "NE" else "bare"
    preposition = head.text.lower()
    if (
        preposition in CIRCUMSTANCES
        and head.dep == "mo"
        and is_adjunct(parse, head)
        and (noun.case != "Acc" or preposition in ("für", "ohne"))
        and (noun.determiner or head.tag == "APPRART" or word.tag == "NE")
    ):
        yield preposition


def _kind_of_word(parse: Parse, word: Word) -> str:
    if word.tag == "ADJA" and lexicon.ADJECTIVE_ENDING.search(word.text):
        is_counted = lexicon.ADJECTIVE_ENDING.sub("", word.text) not in lexicon.QUANTIFIERS
        return "adjective" if is_counted and form(word, "Degree") == "Pos" else ""
    return "adverb" if is_narrowing_adverb(parse, word) else ""
