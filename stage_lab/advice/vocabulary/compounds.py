"""The parts of a compound, from the word list."""

import functools
import itertools
import re
from collections.abc import Iterator

from stage_lab.advice.vocabulary.word_list import look_up
from stage_lab.german.lexicon import ADJECTIVE_ENDINGS, words

Cuts = tuple[int, ...]

LONGEST = 70
"""No word with more letters is split."""

# The list has these as words, but within a word they are mostly a syllable.
_NO_PART = words(
    "schaft schaften schafts heit heiten keit keiten ung ungen rung rungs innen rinnen tum nis "
    "nisse ant end ende enden ern ion ionen ions tion tionen ing ling linge chen lein ismus ten "
    "gen sten ter ers ste res ren ger sch ver ent zer miss inter kon pro prä sub trans "
    "den der des sein erweise ein eine einer ist sie wie nein zur zum auf aus bei mit vor nach "
    "über unter weg her hin dar durch außer ausser zusammen heraus hinaus herunter auseinander "
    "gegenüber"
) | {
    suffix + ending
    for suffix in ("lich", "isch", "haft", "bar", "los", "sam")
    for ending in ("", *ADJECTIVE_ENDINGS, "keit", "keiten", "igkeit")
}
_SHORT_PARTS = words("öl ei")
_LINKS = ("s", "es", "n", "en", "ens")
# These endings make a noun, even of a word that the list lacks.
_DERIVED_NOUN = re.compile("(.{3,}(?:ung|heit|keit|schaft|tion|ität))(s|en)?")
_LEAST_FREQUENCY, _LEAST_IF_SHORT, _KNOWN, _COMMON = 2.3, 3.2, 3.0, 4.5
# By how much, on the Zipf scale, one way to split must lead another. A short last part is
# common in any case, and needs a clear lead.
_DOUBT, _CLEAR_LEAD = 0.6, 1.5


@functools.lru_cache(maxsize=2**12)
def parts(word: str, max_letters: int) -> tuple[str, ...]:
    """As few as keep to the limit. The word stays whole where its parts are in doubt."""
    (best_score, best), *others = _ways(word, max_letters) or [(0, ())]
    # "Weihnachts-Feiertage" or "Weihnachtsfeier-Tage": with both cuts, the reader decides.
    rivals = [
        rival
        for score, rival in others
        if best_score - score < (_CLEAR_LEAD if len(word) - best[-1] < 6 else _DOUBT)
    ]
    edges = (0, *sorted(set(best).union(*rivals)), len(word))
    *first, last = (word[a:b] for a, b in itertools.pairwise(edges))
    fit = all(map(modifier_frequency, first)) and head_frequency(last, word[0].isupper())
    return (*first, last) if fit else (word,)  # "Wach-Stube" or "Wachs-Tube"


def is_plain_compound(word: str, max_letters: int) -> bool:
    """Whether it splits in one way only, into two nouns too common to be there by chance."""
    found = parts(word, max_letters)
    if len(found) != 2 or len(_ways(word, max_letters)) > 1:
        return False
    return all(
        any(len(f) > 3 and look_up(f).is_noun and look_up(f).frequency >= _KNOWN for f in forms)
        for forms in (_noun_stems(found[0].lower()), found[1:])
    )


def _noun_stems(part: str) -> list[str]:
    stems = [part.removesuffix(link) for link in _LINKS if part.endswith(link)]
    forms = [part, *(stem for stem in stems if len(stem) > 2 and stem not in _NO_PART)]
    if part[-1] not in "aeiou":
        forms.append(part + "e")  # Schul-buch
    if part.endswith("s"):
        forms.append(part[:-1] + "e")  # Hilfs-mittel
    return forms


@functools.lru_cache(maxsize=2**12)
def modifier_frequency(part: str) -> float:
    """That of the word behind a first part such as "Arbeits", "Schul" or "Wohn"; else 0."""
    part = part.lower()
    found = [entry.frequency for entry in map(look_up, _noun_stems(part)) if entry.is_noun]
    if derived := _DERIVED_NOUN.fullmatch(part):
        if not derived[2]:  # It would take an s, so the s is not the next part's.
            return 0
        found.append(look_up(derived[1]).frequency)
    if len(part) > 5 or look_up(part + "t").frequency:  # A verb's stem.
        found.append(look_up(part + ("n" if part.endswith(("el", "er")) else "en")).frequency)
    entry = look_up(part)
    if len(part) > 5 or _is_adjective(part) or part in ("neben", "gegen", "außen"):
        found.append(entry.frequency)
    # "Schadstoff-Emissionen" is likelier than "Schadstoffe-Missionen".
    is_plural_in_e = part.endswith("e") and "p" in entry.kinds and not entry.genders
    return _if_enough(part, max(found, default=0)) * (0.75 if is_plural_in_e else 1)


def head_frequency(part: str, is_noun: bool) -> float:
    """That of the word behind a last part, if it is a noun or an adjective as asked; else 0."""
    entry, derived = look_up(part), _DERIVED_NOUN.fullmatch(part)
    if is_noun and (entry.is_noun or derived or ("E" in entry.kinds and entry.frequency > _COMMON)):
        basic = look_up(derived[1] if derived else re.sub("(?<=....)e?[nse]$", "", part))
        is_form_of_basic = derived or (basic.is_noun and not entry.genders)
        if derived and not basic.frequency:  # "Angehörigkeit"
            basic = look_up(re.sub("(?<=ig|ch|ar)keit$", "", derived[1]))
        return _if_enough(part, max(entry.frequency, basic.frequency if is_form_of_basic else 0))
    doer = re.fullmatch("(.{4,})er(?:in|innen|n|s)?", part)
    if (
        is_noun
        and doer
        and part not in _NO_PART
        and look_up(doer[1] + "en").frequency > _LEAST_FREQUENCY
    ):
        return _LEAST_FREQUENCY
    stems = [part, *(part.removesuffix(e) for e in ADJECTIVE_ENDINGS if part.endswith(e))]
    if _NO_PART.intersection(stems) or part == "weise":
        return 0
    # "Leistungs-Berechtigte" is a noun with an adjective's endings.
    adjectives = [stem for stem in stems[is_noun:] if len(stem) > 3 and _is_adjective(stem)]
    return max((look_up(stem).frequency or _LEAST_FREQUENCY for stem in adjectives), default=0)


def _if_enough(part: str, frequency: float) -> float:
    """A few letters are a word by chance more often than many."""
    if part in _NO_PART or (len(part) < 3 and part not in _SHORT_PARTS):
        return 0
    least = _LEAST_IF_SHORT if len(part) < 5 else _LEAST_FREQUENCY if len(part) < 7 else 0
    return min(frequency, _COMMON) if frequency >= least else 0


def _ways(word: str, max_letters: int) -> list[tuple[float, Cuts]]:
    """Those with the fewest parts, the most common words first."""
    for count in range(1, 5) if len(word) <= LONGEST else ():
        if ways := list(_splits(word, 0, count, max_letters)):
            return sorted(ways, reverse=True)
    return []


def _splits(word: str, start: int, count: int, limit: int) -> Iterator[tuple[float, Cuts]]:
    if len(word) - start > (count + 1) * limit:
        return
    if not count:
        if frequency := head_frequency(word[start:], word[0].isupper()):
            yield frequency, ()
        return
    for end in range(start + 2, min(start + limit, len(word) - 2) + 1):
        if frequency := modifier_frequency(word[start:end]):
            for score, rest in _splits(word, end, count - 1, limit):
                yield frequency + score, (end, *rest)


def _is_adjective(stem: str) -> bool:
    if stem in ("pflichtig", "sprachig"):  # These never stand alone.
        return True
    return all(look_up(stem + ending).frequency for ending in ("", "e", "en"))
