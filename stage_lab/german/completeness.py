"""Whether a run of words is a clause of its own, or the rest of one."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from stage_lab.german.fragments import has_verb
from stage_lab.german.lexicon import ADJECTIVE_ENDINGS
from stage_lab.german.parse import Parse, Word, is_finite, is_verb
from stage_lab.german.surface import TAKE_INFINITIVE
from stage_lab.support.text.words import is_word

_SUBORDINATING = ("KOUS", "KOUI", "PRELS", "PRELAT")
_NEEDS_MORE = ("ART", "KON", "KOUS", "PPOSAT", "APPRART")
_PARTICIPLE = re.compile(r"(.*ge|be|er|ver|ent|zer|über|unter).+(t|en)|.*iert")


class Role(Enum):
    CLAUSE = auto()
    VERB_LAST = auto()  # "Tom lacht" is a clause, and "ein Heft erstellt" the end of one.
    REST = auto()


def cut_at_joints(words: Sequence[Word]) -> list[list[Word]]:
    """The words between commas, and from each "und" on."""
    phrases: list[list[Word]] = [[]]
    for word in words:
        if word.text in ",;:" or word.tag == "KON":
            phrases.append([])
        if is_word(word.text):
            phrases[-1].append(word)
    return [phrase for phrase in phrases if phrase]


def is_subordinate(phrase: list[Word]) -> bool:
    return any(word.tag in _SUBORDINATING for word in phrase[:2])


def role_of(phrases: list[list[Word]]) -> tuple[Role, str]:
    """With the verb, if it comes last."""
    for index, phrase in enumerate(phrases):
        if (index and is_subordinate(phrase)) or not _has_own_verb(phrase):
            continue
        first = next((i for i, word in enumerate(phrase) if is_verb(word)), 0)
        if index and phrase[0].tag == "KON" and first == 1:
            break  # "Brot und geht heim"
        if index and first == 0 and not is_subordinate(phrases[index - 1]):
            break  # "Sitzung, sagt Anna"
        is_last = first and all(is_verb(word) or word.tag == "PTKZU" for word in phrase[first:])
        # In "Eltern dürfen mitkommen" the verbs come last too, but the finite one leads them.
        if is_last and not (phrase[first].tag in ("VMFIN", "VAFIN") and phrase[first + 1 :]):
            return Role.VERB_LAST, phrase[-1].text
        return Role.CLAUSE, ""
    return Role.REST, ""


def _has_own_verb(phrase: list[Word]) -> bool:
    """The particle of "das Korn auf" shows a verb, but one in the line above."""
    has_pronoun = any(word.tag in ("PPER", "PRF") for word in phrase[:2])
    is_untagged = phrase[0].tag in ("NN", "NE") and not any(map(is_verb, phrase))
    return has_verb(Parse(phrase)) and (has_pronoun or not is_untagged)


def is_own_verb(verb: Word, last: list[Word], following: list[Word]) -> bool:
    """Whether `verb`, which follows the phrase `last`, is no part of that phrase's clause."""
    verbs = [word for word in last if is_verb(word)]
    tags = [word.tag for word in verbs]
    if tags == ["VMFIN"]:
        return is_finite(verb) and not verb.text.endswith("n")
    if tags == ["VAFIN"]:
        return is_finite(verb) and not _PARTICIPLE.fullmatch(verb.text)
    if tags == ["VVFIN"] and not TAKE_INFINITIVE.match(verbs[0].text.lower()):
        # Nothing there awaits a verb, and the plural of "Vögel singen" looks like an infinitive.
        is_bare = all(word.tag != "PTKZU" for word in following)
        return is_finite(verb) or (verb.tag == "VVINF" and is_bare)
    return is_finite(verb) and (bool(tags) or not is_subordinate(last))


def needs_more(word: Word) -> bool:
    """A separable particle such as "ein" may be tagged as an article."""
    is_declined = word.tag == "ADJA" and word.text.endswith(ADJECTIVE_ENDINGS)
    return is_declined or (word.tag in _NEEDS_MORE and word.text != "ein")
