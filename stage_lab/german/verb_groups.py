"""Where a verb's clause starts and ends, and who acts in it, as far as the surface shows."""

import re

from stage_lab.german.lexicon import words
from stage_lab.german.parse import Word
from stage_lab.german.surface import Surface, Words

WERDEN = words(
    "werde wirst wird werden werdet wurde wurdest wurden wurdet worden würde würdest würden würdet"
)
SUBORDINATORS = ("KOUS", "KOUI", "PREL", "PW")
_BORDER = re.compile("[,:.()-]")
_QUOTES = frozenset('"„“”»«‚‘’›‹')


def is_small(sentence: Surface, word: Word) -> bool:
    """Whether a word has no capital, or one that its place explains. Else it is a noun."""
    if not word.text[0].isupper():
        return True
    if word.text.isupper() and not any(other.text.islower() for other in sentence.words):
        return True
    opens = word.i == 0 or not any(map(str.isalpha, sentence.words[word.i - 1].text))
    # The tagger takes many a verb for a name in "Wohntest du dort?".
    following = [other.text for other in sentence.words[word.i + 1 : word.i + 2]]
    is_verb = word.tag[0] != "N" or word.dep == "oc" or following in (["du"], ["Sie"], ["ihr"])
    return (opens or word.text.isupper()) and is_verb


def segment(sentence: Surface, word: Word) -> Words:
    """The words between the two marks around `word`, without quotes at the edges."""
    start = max((m.end() for m in _BORDER.finditer(sentence.shape, 0, word.i)), default=0)
    border = _BORDER.search(sentence.shape, word.i + 1)
    found = sentence.words[start : border.start() if border else None]
    while found[0] != word and found[0].text in _QUOTES:
        found = found[1:]
    while found[-1] != word and found[-1].text in _QUOTES:
        found = found[:-1]
    return found


def dependents(sentence: Surface, verb: Word, *labels: str) -> list[Word]:
    return [child for child in sentence.tree.children(verb) if child.dep in labels]


def subject(sentence: Surface, verb: Word) -> Word | None:
    """The verb's own, or that of the clause which it continues: "Ich bin krank und bleibe"."""
    for head in (verb, *sentence.tree.ancestors(verb)):
        if found := dependents(sentence, head, "sb", "ep"):
            return found[0]
        if head.dep not in ("cj", "cd"):
            break
    return None


def has_ich(sentence: Surface, verb: Word) -> bool:
    """Whether "ich" is the subject. The tree often misses it."""
    found = subject(sentence, verb)
    near: Words = sentence.words[max(verb.i - 1, 0) : verb.i + 2]
    if not found or found.tag != "PPER":
        near = segment(sentence, verb)
    return any(word.text.lower() == "ich" for word in (*near, *([found] if found else [])))
