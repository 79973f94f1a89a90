"""Checking the word order of a clause, and changing it. Each function gives None in doubt."""

import re
from typing import NamedTuple

from stage_lab.advice.parsed import Parsed
from stage_lab.german.inflection.verbs import divide
from stage_lab.german.lexicon import words
from stage_lab.german.parse import Word
from stage_lab.german.surface import Words

_SUBJECT_PRONOUNS = words("ich du er sie es wir ihr man das dies jemand alle alles")
_FRONT_ADVERBS = words("dort da hier dann heute morgen gestern jetzt damals früher sonst")
_THIRD_PERSON = re.compile("er|sie|es|ihn|ihm|ihnen|(sein|ihr|dies)(e[mnrs]?)?")
_MAY_CONTINUE_NOUN = words("des eines von vom mit ohne für aus")
_WEATHER = re.compile("(ge)?(regn|schnei|stürm|hagel)")
# In "weil Anna Paul liebt" or "weil Kinder Fieber haben", the second noun is the object.
_NOUN_PHRASE = "D?D?[AC]*[NE]"


class MainClause(NamedTuple):
    """`front` is empty in a command, and so is `subject` where it has none."""

    front: Words
    verb: Word
    rest: Words
    subject: Words

    @property
    def words(self) -> Words:
        return [*self.front, self.verb, *self.rest]

    @property
    def is_command(self) -> bool:
        return all(word.text.lower() == "bitte" for word in self.front)

    @property
    def is_past(self) -> bool:
        return "Tense=Past" in self.verb.morph


def main_clause(sentence: Parsed, words: Words) -> MainClause | None:
    """`words` as one clause with at most one phrase before its verb."""
    match = re.fullmatch("([^VvSZ,:()-]*)V[^VS,:()-]*", sentence.shape_of(words))
    if not match or any(word.tag.startswith(("PREL", "PW", "KOUI")) for word in words):
        return None
    place = match.end(1)
    front, verb, rest = words[:place], words[place], words[place + 1 :]
    inside = {word.i for word in front}
    tops = [word for word in front if word.head not in inside and word.dep != "ju"]
    if len(tops) > 1 or (front and not tops):
        return None
    return MainClause(front, verb, rest, subject_of(sentence, verb, words))


def subject_of(sentence: Parsed, verb: Word, words: Words) -> Words:
    """The subject, if it is the only one and stands in one piece among `words`."""
    heads = [child for child in sentence.tree.children(verb) if child.dep in ("sb", "ep")]
    if len(heads) != 1:
        return []
    subject = [word for word in sentence.tree.subtree(heads[0]) if word in words]
    return subject if subject and subject[-1].i - subject[0].i == len(subject) - 1 else []


def after_adverb(sentence: Parsed, clause: MainClause) -> str | None:
    """The clause as it goes on after "Dann" or "Trotzdem": the verb, then the subject."""
    if clause.is_command:
        verb, rest = sentence.spell(clause.verb).lower(), sentence.text(clause.rest)
        if clause.front:
            return f"{verb} Sie bitte{rest[3:]}" if f"{rest} ".startswith("Sie ") else None
        return f"{verb} {rest}".strip()
    if list(clause.front) != clause.subject or sentence.has_unclear_case(clause.front):
        return None
    parts = sentence.spell(clause.verb), sentence.inside(clause.front), sentence.text(clause.rest)
    return " ".join(filter(None, parts))


def is_verb_last(sentence: Parsed, words: Words) -> bool:
    """Whether `words` are one clause with all its verbs at the end."""
    if any(word.tag.startswith(("PREL", "PW", "KOUI")) for word in words):
        return False
    return bool(re.fullmatch("[^VvSz,:()-]*v*[Vv]", sentence.shape_of(words)))


def opening_phrase(sentence: Parsed, words: Words) -> tuple[Words, Words] | None:
    """Of a subordinate clause: what can open it as a main clause, and all that is left."""
    if len(words) < 2 or not is_verb_last(sentence, words):
        return None
    first, letters = words[0].text.lower(), sentence.shape_of(words)
    subject = subject_of(sentence, words[-1], words)
    is_pronoun = first in _SUBJECT_PRONOUNS and letters[0] == "R" and letters[1] != "K"
    if len(words) == len(subject) + 1 and words[-1].tag.startswith(("VA", "VM")):
        return None  # "Wenn Sie möchten" lacks its full verb.
    if is_pronoun and subject == [words[0]]:
        return subject, words[1:]
    if first in _FRONT_ADVERBS and subject and subject[0] == words[1]:
        return words[:1], words[1:]
    if not subject or subject[0] != words[first == "sich"]:
        return None
    left = [word for word in words if word not in subject]
    return (subject, left) if is_sure_subject(sentence, subject) else None


def is_sure_subject(sentence: Parsed, subject: Words) -> bool:
    """Whether the surface shows where the subject ends. The tree often errs about that."""
    letters, after = sentence.shape_of(subject), sentence.words[subject[-1].i + 1]
    if letters == "R":
        return True
    # In "weil iPhones Texte vorlesen" the first noun may be the subject, or a genitive.
    if re.match("[AE]N", letters) and not subject[0].text.islower() and subject[0].i:
        return False
    if subject[0].text in ("Herr", "Frau"):
        letters = letters[1:]
    if not re.fullmatch(f"{_NOUN_PHRASE}((K|P|(?=D)){_NOUN_PHRASE})?", letters):
        return False
    inner = [w for w in subject if sentence.shape[w.i] == "P" and w.i not in sentence.fixed]
    if any(word.text not in ("von", "vom") for word in inner) or after.i in sentence.fixed:
        return False
    return after.text not in _MAY_CONTINUE_NOUN and sentence.shape[after.i] not in "EK"


def verb_first(sentence: Parsed, words: Words) -> str | None:
    """ "den Termin absagen" gives "sagen den Termin ab"."""
    divided = divide(sentence.spell(words[-1]))
    if divided is None:
        return None
    return " ".join(filter(None, (divided[0], sentence.text(words[:-1]), divided[1])))


def as_main_clause(sentence: Parsed, words: Words) -> str | None:
    """A subordinate clause, given without its conjunction, in the order of a main clause."""
    if (opening := opening_phrase(sentence, words)) and (rest := verb_first(sentence, opening[1])):
        return f"{sentence.text(opening[0])} {rest}"
    return None


def refers_to_others(words: Words) -> bool:
    """Whether a pronoun may stand for a noun of another clause."""
    if any(_WEATHER.match(word.text) for word in words):
        return False
    return any(_THIRD_PERSON.fullmatch(word.text) and word.dep != "ep" for word in words)
