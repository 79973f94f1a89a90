"""Putting a clause's fields into another order. Each function gives None in doubt."""

import re

from stage_lab.advice.parsed import Parsed
from stage_lab.german.clauses import Clause
from stage_lab.german.inflection.verbs import divide
from stage_lab.german.lexicon import words
from stage_lab.german.surface import Words

_FRONT_ADVERBS = words("dort da hier dann heute morgen gestern jetzt damals früher sonst")
_THIRD_PERSON = re.compile("er|sie|es|ihn|ihm|ihnen|(sein|ihr|dies)(e[mnrs]?)?")
_MAY_CONTINUE_NOUN = words("des eines von vom mit ohne für aus")
_WEATHER = re.compile("(ge)?(regn|schnei|stürm|hagel)")
# In "weil Anna Paul liebt" or "weil Kinder Fieber haben", the second noun is the object.
_NOUN_PHRASE = "D?D?[AC]*[NE]"


def is_simple(sentence: Parsed, clause: Clause) -> bool:
    """Whether it has a finite verb, at most one phrase before that, and nothing set off."""
    if not clause.finite or re.search("[VvZ,.:()-]", sentence.shape_of(clause.middle)):
        return False
    if re.search("[VvZ,.:()-]", sentence.shape_of([*clause.front, *clause.tail])):
        return False
    inside = {word.i for word in clause.front}
    asks = any(word.tag.startswith(("PREL", "PW")) for word in (*clause.front, *clause.rest))
    return not asks and sum(word.head not in inside for word in clause.front) <= 1


def simple_clauses(sentence: Parsed) -> list[Clause]:
    """All clauses, if each is simple and only commas stand between them. Else none."""
    taken = {word for clause in sentence.clauses for word in clause.whole}
    is_whole = all(word in taken or word.text == "," for word in sentence.body)
    are_simple = all(is_simple(sentence, clause) for clause in sentence.clauses)
    return sentence.clauses if is_whole and are_simple else []


def after_adverb(sentence: Parsed, main: Clause) -> str | None:
    """A main clause as it goes on after "Dann" or "Trotzdem": the verb, then the subject."""
    verb, rest = sentence.spell(main.verb).lower(), sentence.text(main.rest)
    if main.is_command and main.front:
        return f"{verb} Sie bitte{rest[3:]}" if f"{rest} ".startswith("Sie ") else None
    if main.front and (main.front != main.subject or sentence.has_unclear_case(main.front)):
        return None
    return " ".join(filter(None, (verb, sentence.inside(main.front), rest)))


def _new_front(sentence: Parsed, clause: Clause) -> Words | None:
    """Of a clause with its verb last: what can open it as a main clause."""
    middle, subject = clause.middle, clause.subject
    if not subject or clause.tail or (clause.rest == subject and clause.verb.tag[1] in "AM"):
        return None  # "Wenn Sie möchten" lacks its full verb.
    first = middle[0].text.lower() if middle else ""
    if first in _FRONT_ADVERBS and middle[1:2] == subject[:1]:
        return middle[:1]
    leads = middle[first == "sich" :][: len(subject)] == subject
    return subject if leads and _is_sure_subject(sentence, subject) else None


def _is_sure_subject(sentence: Parsed, subject: Words) -> bool:
    """Whether the surface shows where the subject ends. The tree often errs about that."""
    letters, after = sentence.shape_of(subject), sentence.words[subject[-1].i + 1]
    if letters == "R":
        return sentence.shape[after.i] != "K"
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


def verb_first(sentence: Parsed, clause: Clause, front: Words = ()) -> str | None:
    """ "den Termin absagen" gives "sagen den Termin ab", after the words of `front`."""
    form = sentence.spell(clause.verb)
    if clause.tail or not (divided := divide("sind" if form == "sein" else form)):
        return None
    rest = sentence.text(word for word in clause.rest if word not in front)
    return " ".join(filter(None, (sentence.text(front), divided[0], rest, divided[1])))


def as_main_clause(sentence: Parsed, clause: Clause) -> str | None:
    front = _new_front(sentence, clause)
    return verb_first(sentence, clause, front) if front else None


def refers_to_others(words: Words) -> bool:
    """Whether a pronoun may stand for a noun of another clause."""
    if any(_WEATHER.match(word.text) for word in words):
        return False
    return any(_THIRD_PERSON.fullmatch(word.text) and word.dep != "ep" for word in words)
