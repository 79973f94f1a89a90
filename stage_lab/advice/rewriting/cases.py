"""The case of a noun phrase, and its dative. Each function gives None in doubt."""

import re
from typing import NamedTuple

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.rewriting.stretches import cased_like
from stage_lab.german.inflection.nouns import Case, Noun, readings
from stage_lab.german.parse import Word
from stage_lab.german.surface import Words

_KINDS = "MNFP"  # The three genders, and the plural.
_ARTICLES = {
    "Nom": ("der", "das", "die", "die"),
    "Acc": ("den", "das", "die", "die"),
    "Dat": ("dem", "dem", "der", "den"),
    "Gen": ("des", "des", "der", "der"),
}
_STRONG = {
    "Nom": ("er", "es", "e", "e"),
    "Acc": ("en", "es", "e", "e"),
    "Dat": ("em", "em", "er", "en"),
    "Gen": ("es", "es", "er", "er"),
}
_LIKE_EIN = re.compile("(k?ein|mein|dein|sein|ihr|unser|eur)(e[mnrs]?)?")
_LIKE_DIESER = re.compile("(dies|jen|jed|all|beid|welch|manch|solch)(e[mnrs]?)")
_ACTOR = re.compile(
    ".*(amt|ämter|behörde|kasse|center|agentur|stadt|gemeinde|verwaltung|regierung|gericht|"
    "polizei|feuerwehr|versicherung|firma|verein|team|dienst|staat|bundestag|parlament|volk|"
    "ministerium|ausschuss|arzt|ärztin|ärzte|eltern|mutter|vater|mensch|leute|kind|kinder|person|"
    "frau|tochter|schule|(rechts|beratungs|dienst|geschäfts)stelle|"
    "familie|(stadt|gemeinde|bei|bundes|betriebs)rat|geber|mieter|arbeiter|lehrer|"
    "betreuer|berater|bürger|meister|richter|erin|innen)(e?n)?"
)
_TAGGED_KINDS = {"Number=Plur": "P", "Gender=Fem": "F", "Gender=Masc": "M", "Gender=Neut": "N"}


class Phrase(NamedTuple):
    """A determiner, if any, the noun, and all that stands between them."""

    words: Words
    determiner: Word | None

    @property
    def noun(self) -> Word:
        return self.words[-1]

    @property
    def can_act(self) -> bool:
        """Whether it names people or an office, as far as a short list knows."""
        return bool(_ACTOR.fullmatch(self.noun.text.lower()))


def is_determiner(word: Word) -> bool:
    text = word.text.lower()
    return bool(re.fullmatch("d(e[mnrs]|ie|as)", text)) or bool(_determiner(text, "Nom", "F"))


def phrase_at(sentence: Parsed, start: int) -> Phrase | None:
    """The noun phrase that starts with this word."""
    words = sentence.words
    determiner = words[start] if start < len(words) and is_determiner(words[start]) else None
    first = start + bool(determiner)
    for word in words[first : first + 6]:
        if word.text[0].isupper() and not (word.tag == "ADJA" and _next_is_noun(sentence, word)):
            return Phrase(words[start : word.i + 1], determiner)
        joins = word.text in ("und", "oder", ",") and words[word.i - 1].tag == "ADJA"
        if not (joins or word.tag in ("ADJA", "ADJD", "ADV", "CARD", "PIAT")):
            return None
    return None


def _next_is_noun(sentence: Parsed, word: Word) -> bool:
    return sentence.shape[word.i + 1 : word.i + 2] in ("N", "E", "A")


def _determiner(text: str, case: Case, kind: str) -> str | None:
    column = _KINDS.index(kind)
    if any(text in row for row in _ARTICLES.values()):
        return _ARTICLES[case][column]
    if match := _LIKE_EIN.fullmatch(text):
        if match[1] == "ein" and kind == "P":
            return None
        is_bare = (case, kind) in (("Nom", "M"), ("Nom", "N"), ("Acc", "N"))
        return match[1].replace("eur", "euer") if is_bare else match[1] + _STRONG[case][column]
    match = _LIKE_DIESER.fullmatch(text)
    return match[1] + _STRONG[case][column] if match else None


def _fits(phrase: Phrase, case: Case, kind: str) -> bool:
    text = phrase.determiner.text.lower() if phrase.determiner else None
    return text is None or _determiner(text, case, kind) == text


def analyses(phrase: Phrase, case: Case) -> list[tuple[str, Noun]]:
    """Each gender or number with which the list of nouns lets the phrase be in this case."""
    form = phrase.noun.text.lower()
    return [
        (kind, noun)
        for noun in readings(form)
        for kind in (noun.gender, "P")
        if form in noun.forms(case, kind == "P") and _fits(phrase, case, kind)
    ]


def _tagged_kind(word: Word) -> str:
    return next((kind for feature, kind in _TAGGED_KINDS.items() if feature in word.morph), "")


def _dative_noun(phrase: Phrase) -> tuple[str, str] | None:
    """The gender or number, and the new form in lower case."""
    form, tagged = phrase.noun.text.lower(), _tagged_kind(phrase.noun)
    found = {(kind, noun.forms("Dat", kind == "P")[0]) for kind, noun in analyses(phrase, "Gen")}
    # The list has one gender for "Leiter" and "Steuer", so there the tagger must agree.
    if len(found) > 1 or any(n.singular == n.plural or n.singular == form for n in readings(form)):
        is_plain = len(found) == 1 and all(kind != "P" for kind, _ in found)
        found = found if is_plain else {pair for pair in found if pair[0] == tagged}
    if found:
        return min(found) if len({(kind in "MN" or kind, f) for kind, f in found}) == 1 else None
    # What the list lacks can still stay as it is: "der EU", "des Betroffenen", "der Eltern".
    if tagged and phrase.determiner and _fits(phrase, "Gen", tagged):
        feminine = "[^nsrl]" if phrase.noun.tag == "NE" else "[^nsrle]"  # No plural ends so.
        endings = {"F": feminine, "P": "n"}.get(tagged, "[^s]")
        if re.search(f"{endings}$", form) and not (tagged == "F" and phrase.noun.text == "USA"):
            return tagged, form
    return None


def in_dative(phrase: Phrase) -> dict[Word, str] | None:
    """The new form of each word of a genitive that inflects."""
    if not (found := _dative_noun(phrase)):
        return None
    (kind, form), text = found, phrase.noun.text
    kept = min(len(form), len(text))
    if form[:kept] != text.lower()[:kept] or (text.isupper() and len(form) != len(text)):
        return None
    forms = {phrase.noun: text[:kept] + form[kept:]}
    before = phrase.determiner.text.lower() if phrase.determiner else None
    after = before and _determiner(before, "Dat", kind)
    if phrase.determiner and after:
        forms[phrase.determiner] = cased_like(phrase.determiner, after)
    # Only an adjective without a determiner shows the case.
    ending = "en" if before or kind in "MN" else "er"
    new_ending = "en" if before else _STRONG["Dat"][_KINDS.index(kind)]
    for word in phrase.words[bool(before) : -1]:
        if word.text in ("zweier", "dreier"):
            forms[word] = word.text.removesuffix("er")
        elif word.text.endswith(ending) and word.tag in ("ADJA", "PIAT"):
            is_place = word.text[0].isupper() and ending == "er"  # "Berliner" never changes.
            stem = word.text.removesuffix(ending)
            forms[word] = word.text if is_place else stem + new_ending
        elif word.tag in ("ADJA", "PIAT") and not re.fullmatch(r"[A-ZÄÖÜ\d].*(er|\.)", word.text):
            return None
    return forms
