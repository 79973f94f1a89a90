"""A sentence as a row of word classes."""

import re
from collections.abc import Sequence
from functools import cached_property

from stage_lab.german.fragments import missed_verb, opening_imperative
from stage_lab.german.inflection.verbs import as_past, as_present
from stage_lab.german.lexicon import IMPERATIVES, words
from stage_lab.german.parse import Parse, Word, is_finite, is_verb
from stage_lab.support.text.words import is_word

Words = Sequence[Word]

# One letter for each word class lets a regular expression check the surface of a sentence, where
# the tree alone is too often wrong. V is a finite verb, v any other, and x all that has no letter.
_LETTERS = {
    tag: letter
    for letter, tags in {
        "N": "NN",
        "E": "NE",
        "D": "ART PPOSAT PIAT PDAT",
        "A": "ADJA",
        "J": "ADJD",
        "C": "CARD",
        "P": "APPR APPRART",
        "R": "PPER PRF PIS PDS",
        "K": "KON",
        "S": "KOUS",
        "Z": "PTKVZ",
        "z": "PTKZU",
    }.items()
    for tag in tags.split()
}
_MARKS = {",": ",", ":": ":", "(": "(", ")": ")"} | dict.fromkeys(";-–—", "-")
_MARKS |= dict.fromkeys(".!?", ".")
# A word right after "und" or a comma, with no finite verb beside it, or a lone verb at an end.
_MAY_BE_FINITE = re.compile("(?<=[K,])[AJNEvx](?=[^V,K]*([,K]|$))|(?<![vz])v(?![^,.K])")
TAKE_INFINITIVE = re.compile("geh|ging|l[aä]ss|ließ|lern|s(e|ie)h|hör|komm|f[aä]hr|bleib|h[ei]lf")
# With an ending these look like a verb: "Brot und frischen Käse".
_ADJECTIVES = words(
    "acht billig breit dicht dünn einig eng faul fett feucht flach frisch gesund gleich grau grün "
    "heiß hell klar krank kräftig kühl lang laut leer mäßig nah reich reif rund schnell spitz "
    "still streng süß toll verdächtig wach weich weiß weit bequem fertig lieb rau schräg starr "
    "trüb tätig wahr würdig"
)


def _holds_zu(verb: Word) -> bool:
    """As "einzureichen" does, and "hinzufügen" does not."""
    if "zu" not in verb.text[2:] or as_present(verb.text):
        return False
    return verb.tag == "VVIZU" or bool(as_present("".join(verb.text.rsplit("zu", 1))))


class Surface:
    """`fixed` has the indices of words that only continue a name, a term or a gender pair."""

    def __init__(self, tree: Parse, fixed: set[int]) -> None:
        self.tree, self.words, self.fixed = tree, tree.words, fixed

    def shape_of(self, words: Words) -> str:
        return "".join([self.shape[word.i] for word in words])

    def dependents(self, word: Word, *labels: str) -> list[Word]:
        return [child for child in self.tree.children(word) if child.dep in labels]

    def has_zu(self, verb: Word) -> bool:
        is_apart = self.shape[: verb.i].endswith("z")
        return self.shape[verb.i] == "v" and (is_apart or _holds_zu(verb))

    def is_small(self, word: Word) -> bool:
        """Whether a word has no capital, or one that its place explains. Else it is a noun."""
        if not word.text[0].isupper():
            return True
        if word.text.isupper() and not any(other.text.islower() for other in self.words):
            return True
        opens = word.i == 0 or not any(map(str.isalpha, self.words[word.i - 1].text))
        # The tagger takes many a verb for a name in "Wohntest du dort?".
        following = [other.text for other in self.words[word.i + 1 : word.i + 2]]
        is_verb = word.tag[0] != "N" or word.dep == "oc" or following in (["du"], ["Sie"], ["ihr"])
        return (opens or word.text.isupper()) and is_verb

    @cached_property
    def body(self) -> Words:
        """The words without the closing punctuation."""
        return self.words[: len(self.shape.rstrip("."))]

    @property
    def stop(self) -> str:
        return "!" if self.words[-1].text == "!" else "."

    @cached_property
    def brackets(self) -> list[Words]:
        """Each parenthesis with its brackets. "Mitarbeiter(innen)" has none."""
        found = (self.words[slice(*m.span())] for m in re.finditer(r"\([^()]+\)", self.shape))
        return [w for w in found if w[0].i and self.words[w[0].i - 1].token != w[0].token]

    def is_free(self, word: Word) -> bool:
        """Whether `word` may add a statement: it is in no term, and in no parenthesis."""
        return word.i not in self.fixed and word.i not in self.bracketed

    @cached_property
    def bracketed(self) -> set[int]:
        return {word.i for bracket in self.brackets for word in bracket}

    @cached_property
    def shape(self) -> str:
        """A letter for each word."""
        letters = [self._letter(word) for word in self.words]
        if verb := missed_verb(self.tree):
            letters[verb.i] = "V"
        if command := opening_imperative(self.tree):
            rest = "".join(letters[command.i :])
            if not re.match("[^,:K-]*V", rest) and not re.match(".,", rest):
                letters[command.i] = "V"
        shape = "".join(letters)
        for match in _MAY_BE_FINITE.finditer(shape):
            if self._is_further_finite(self.words[match.start()], shape):
                shape = f"{shape[: match.start()]}V{shape[match.start() + 1 :]}"
        return shape

    def _is_further_finite(self, word: Word, shape: str) -> bool:
        """The tagger takes "essen" in "Wir trinken Tee und essen Kuchen" for an adjective."""
        at, text = shape.rfind("V", 0, word.i), word.text
        between, after = shape[at : word.i], shape[word.i + 1 :]
        if at < 0 or not text.islower() or word.i in self.fixed or re.search(":|A.$", between):
            return False
        first = self.words[at].text.lower()
        auxiliaries = [other for other in self.words[: word.i] if other.tag[:2] in ("VA", "VM")]
        awaits = self.words[at] in auxiliaries or TAKE_INFINITIVE.match(first) or "v" in between
        if re.match("[^,K]*v", after) or (awaits and re.match("[,.:K-]|$", after)):
            return False  # "Sie ist müde und erschöpft"
        if between[-1] not in ",K":  # No verb before it takes an infinitive: "Kurse, die helfen".
            has_border = re.search("[,K]|[NE]D", between)
            return bool(has_border and as_present(text) and word.tag == "VVINF" and not auxiliaries)
        if shape[word.i] == "x":
            return text in IMPERATIVES and word.tag not in ("ADV", "PTKVZ")
        if first.endswith(("n", "sind")) != text.endswith("n"):
            return False
        if not as_present(first):
            return bool(as_past(text)) and (shape[word.i] != "A" or "v" not in shape)
        agrees = first.endswith("e") or not text.endswith("e")
        return bool(as_present(text)) and agrees and re.sub("e?n?$", "", text) not in _ADJECTIVES

    def _letter(self, word: Word) -> str:
        if word.text in _MARKS:
            return "x" if word.i in self.fixed else _MARKS[word.text]
        if not (word.text.isalpha() or is_word(word.text)):
            return "x"
        if is_verb(word) and word.text[0].isupper() and word.i and self._follows_word(word):
            return "N"
        if is_verb(word):
            return "x" if word.i in self.fixed else "V" if self._is_finite(word) else "v"
        letter = _LETTERS.get(word.tag, "x")
        return "x" if letter in "KS" and word.i in self.fixed else letter

    def _follows_word(self, word: Word) -> bool:
        before = self.words[word.i - 1].text
        return before == "," or is_word(before)

    def _is_finite(self, verb: Word) -> bool:
        """The tagger confuses "sie gehen" and "gehen", so the tree has a say."""
        labels = {child.dep for child in self.tree.children(verb)}
        if _holds_zu(verb) or ("pm" in labels and verb.text.endswith("n")):
            return False
        if labels & {"sb", "ep"} or verb.dep == "rc":
            return True
        head = self.words[verb.head]
        return is_finite(verb) and not (verb.dep == "oc" and head.tag[:2] in ("VM", "VA"))
