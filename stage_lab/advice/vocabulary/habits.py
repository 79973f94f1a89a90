"""What a whole document shows: how it spells and splits words, and which ones it explains."""

import functools
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.terms import stem
from stage_lab.advice.vocabulary.wording import DOTS, JOINERS, capitalised

# The page checks after each edit. So each pattern starts with a rare character or a fixed word.
_JOINT = re.compile(rf"([{JOINERS}])(?<=[a-zäöüß]{{2}}.)([A-ZÄÖÜa-zäöü])[a-zäöüß]{{2}}")
_WORD = rf"(\w[\w{JOINERS}]{{1,60}})"
_EXPLAINS = re.compile(
    r" (?:bedeutet|hei(?:ß|ss)t|meint|steht für|(?:sind|waren) (?:[a-zäöüß]+e )?(?=[A-ZÄÖÜ])|"
    r"(?:ist|war) (?:eine?|die Abkürzung|kurz für|das (?:\w+ )?Wort))\b"
)
_SUBJECT = re.compile(rf"\b{_WORD}[\"“”«»]?(?:[.:,]? \(?[Dd]as)?\Z")
_NAMES = re.compile(
    r" (?:nennt man|[Mm]an nennt|nennen wir|sagt man|[Mm]an sagt (?:dazu|auch)|[Kk]urz(?=:)|"
    r"Was (?:ist|sind|bedeutet|heißt)|(?:Wort|Abkürzung) (?:dafür )?(?:ist|heißt)|[Aa]bgekürzt|"
    rf"Sprache heißt das)(?::? (?:das|es|sie|ihn|auch|dazu|dann|kurz|eine?n?)\b)*+:? \W?{_WORD}"
)
_BRACKET = re.compile(r"\((?:([A-ZÄÖÜ]\w{0,6}[A-Z])(?: [IVX\d]+)?\)|([A-ZÄÖÜ])[a-zäöü])")
_SWISS = re.compile(
    "[Gg]r[oöuü]ss|[Ss]trasse|[Aa]usser|[hw]eiss|liess|mäss|[Ff]uss|[Mm]assnahm|[Dd]raussen|CHF"
)


class Joint(NamedTuple):
    """What stands between the parts of a compound, and whether a noun gets a capital after it."""

    sign: str
    capital: bool

    def join(self, first: str, *others: str, is_noun: bool = True) -> str:
        rest = map(capitalised, others) if self.capital and is_noun else others
        return self.sign.join([first, *rest])


def joint(sentence: Parsed) -> Joint:
    """As the settings say, or else as the document mostly does."""
    used, sign = _joints(sentence.reading.document.prose), sentence.settings.separator
    dots = [joint for joint, _ in used.most_common() if joint.sign in DOTS]
    if sign is None:
        # Ordinary spelling has hyphens too, so they need a clear lead.
        sign = "·" if dots and 3 * sum(used[dot] for dot in dots) >= used.total() else "-"
    return Joint("-", True) if sign == "-" else dots[0] if dots else Joint(sign, False)


def in_own_spelling(sentence: Parsed, words: str) -> str:
    """Words from one of our lists, where a Mediopunkt parts a compound, as the document would."""
    words = joint(sentence).join(*words.split("·")) if "·" in words else words
    is_swiss = "ß" in words and _writes_ss(sentence.reading.document.prose)
    return words.replace("ß", "ss") if is_swiss else words


def is_explained(sentence: Parsed, word: str) -> bool:
    return stem(word) in _explained(sentence.reading.document.prose)


@functools.lru_cache(maxsize=8)
def _writes_ss(prose: str) -> bool:
    return "ß" not in prose and bool(_SWISS.search(prose))


@functools.lru_cache(maxsize=8)
def _joints(prose: str) -> Counter[Joint]:
    return Counter(Joint(sign, letter.isupper()) for sign, letter in _JOINT.findall(prose))


@functools.lru_cache(maxsize=8)
def _explained(prose: str) -> set[str]:
    text = " " + " ".join(unicodedata.normalize("NFC", prose).replace("\u00ad", "").split())
    words = set(_NAMES.findall(text))
    for match in _EXPLAINS.finditer(text):
        words.update(_SUBJECT.findall(text[max(0, match.start() - 40) : match.start()]))
    for match in _BRACKET.finditer(text):
        short, initial = match.groups()
        before = text[max(0, match.start() - 60) : match.start()].split()
        if short and any(word[0] == short[0] for word in before):  # "Europäische Union (EU)"
            words.add(short)
        elif before and before[-1][0] == initial and before[-1][-1].isupper():  # The reverse.
            words.add(before[-1])
    parts = {part for word in words for part in re.split(f"[{JOINERS}]", word)}
    return set(map(stem, words | parts))
