"""Text that must stay as it is written. It is marked before any rule's fix is let through."""

import bisect
import functools
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.terms import is_institution
from stage_lab.advice.vocabulary.compounds import parts
from stage_lab.advice.vocabulary.word_list import look_up
from stage_lab.advice.vocabulary.wording import Wording, wording
from stage_lab.documents.document import Range
from stage_lab.german.parse import Word

_ADDRESS = re.compile(
    r"(?<![^\s(\"„“»«])(?=[\w/~.])"
    r"(?=\S{0,200}?(?:\w@\w|://|\w\\\w|/\w+/\w+/|\w_(?![iI]n)\w|\w\w\.(?:[a-z]\w|[A-Z]{3})))"
    r"\S*[\w/]|(?<!\w)[@#$][^\W\d]\w+|</?[a-z]+ ?/?>|\[\[[^\[\]]+\]\]|\{[^{}]+\}"
)
_QUOTATION = re.compile(
    r"(?<![\w.,!?])(?:[„\"“”][^„\"“”]++[\"“”]|[»«][^»«]++[»«]|[‚‘'›‹][^‚‘'’›‹\n]++[‘'’›‹])(?!\w)"
    r"|(?m:^> .*)"  # As e-mails quote.
)
_STREET = re.compile("(?:weg|platz|allee|gasse|damm|ring|ufer|promenade)$")
_PLACE_ENDINGS = ("hausen", "heim", "dorf", "burg", "berg", "bach", "ingen", "hofen", "stadt")
_HOUSE_NUMBER = re.compile(r" \d{1,3}(?!\d)")
_BEFORE_A_TOWN = re.compile(r" \d{1,3} ?[a-z]?,? \d{4,5} [A-ZÄÖÜ]")
_BEFORE_A_NAME = re.compile(
    r"(?:\b(?:Frau|Herrn?|Dr\.|Prof\.|Familie|Firma|namens)|(?<![\d.,])\d{5}) (?:\w+-)?\Z"
)
_PARTNERS = re.compile(r"\b(\w+) ?& ?(\w+)( (?:GmbH|AG|KG|OHG|GbR)\b)?")
_FIRM = re.compile(
    r"(?:\b[A-ZÄÖÜ][\w-]+ (?:& )?){1,4}(?:g?GmbH|mbH|AG|KG|OHG|GbR|eG|e\. ?V)\b(?: & Co\b)?"
)
_BOUND = re.compile(r"(?<![^\s(])(?=(\S+?)[\u00a0\u202f\u2007]([\w€%]+))")


class AsWritten:
    """Ranges index the sentence as it is written."""

    def __init__(self, sentence: Parsed) -> None:
        self.sentence = sentence

    @functools.cached_property
    def exempt(self) -> list[Range]:
        """Addresses, names and other languages. No rule about words judges them."""
        text = wording(self.sentence)
        spans = [match.span() for match in _ADDRESS.finditer(text.text)]
        spans += (run.span() for run in text.runs if run[0].istitle() and _is_name(text, run))
        spans += (match.span() for match in _PARTNERS.finditer(text.text) if _is_firm(match))
        places, rows = self.sentence.places, re.finditer(r"F(?:\?*+F)+", self._languages)
        foreign = ((places[row.start()][0], places[row.end() - 1][1]) for row in rows)
        return [*itertools.starmap(text.range, spans), *foreign]

    @property
    def is_foreign(self) -> bool:
        """Whether the sentence has more foreign words than German ones."""
        return self._languages.count("F") > max(1, self._languages.count("G"))

    @functools.cached_property
    def _languages(self) -> str:
        return "".join(map(_language, self.sentence.words))

    @functools.cached_property
    def kept(self) -> list[Range]:
        """Also quotations, longer names and what the markup keeps. A rule may mark these."""
        reading = self.sentence.reading
        document, start, size = reading.document, reading.start, len(reading.text)
        marked = (document.verbatim, _quotations(document.prose))
        within = (found for ranges in marked for found in _within(ranges, start, size))
        text = wording(self.sentence)
        firms = (text.range(*match.span()) for match in _FIRM.finditer(text.text))
        return [*self.exempt, *within, *firms, *_longer_names(self.sentence)]

    def is_exempt(self, marks: Range) -> bool:
        """Also as one of the office's terms, which may be a mere sign."""
        if " ".join(self.sentence.written[slice(*marks)].split()) in self.sentence.settings.terms:
            return True
        return marks[0] in self._passed_over

    def allows(self, edit: Range, fix: str) -> bool:
        """A fix may move what is kept. Of a quantity it may change all the amount or the unit."""
        text, written = wording(self.sentence), self.sentence.written
        # Without a parse, as in an overlong sentence, names cannot be told.
        if not self.sentence.words or self.is_foreign:
            return False
        if not _keeps_unseen(written[slice(*edit)], fix):
            return False
        quantities = (
            text.range(*quantity.span())
            for quantity in text.quantities
            if edit not in (text.range(*quantity.span(part)) for part in ("amount", "unit"))
            and not quantity[0].isalnum()
        )
        for start, end in (*self.kept, *quantities):
            if start < edit[1] and edit[0] < end:
                before, after = written[start : edit[0]], written[edit[1] : end]
                old = before + written[slice(*edit)] + after
                words = r"\s+".join(map(re.escape, written[start:end].split()))
                whole = re.compile(rf"(?<!\w){words}(?!\w)")
                if len(whole.findall(before + fix + after)) < max(1, len(whole.findall(old))):
                    return False
        return True

    @functools.cached_property
    def _passed_over(self) -> set[int]:
        own = self.sentence.settings.known_terms.own_words(self.sentence.words)
        ranges = (*self.exempt, *(self.sentence.places[index] for index in own))
        return {at for start, end in ranges for at in range(start, end)}


def _keeps_unseen(old: str, new: str) -> bool:
    """Whether `new` has every anchor of `old` once, and loosens no no-break space."""
    loosened = any(f"{left} {right}" in new for left, right in _BOUND.findall(old))
    return not loosened and Counter(filter(_is_anchor, old)) == Counter(filter(_is_anchor, new))


def _is_anchor(character: str) -> bool:
    """Editors stand one of these in for a field, a note or a picture. A soft hyphen is none."""
    is_unseen = unicodedata.category(character) in ("Cf", "Co") and character != "\u00ad"
    return is_unseen or character == "\ufffc"


def _is_name(text: Wording, run: re.Match[str]) -> bool:
    word, entry, parsed = run[0], look_up(run[0]), text.word(run.start())
    after = text.after(run.end())
    is_known = entry.is_noun or entry.is_official or word in text.sentence.settings.replacements
    if is_known or len(word) < 4 or re.match(r"\.\W*\w", after):
        return False
    if word.endswith(("straße", "strasse")) or (
        _STREET.search(word) and _HOUSE_NUMBER.match(after)
    ):
        return True
    if _BEFORE_A_NAME.search(text.before(run.start())) or _BEFORE_A_TOWN.match(after):
        return True
    if parsed.tag != "NE":
        return parsed.tag == "NN" and entry.kinds == "E"
    # The tagger takes many an unknown compound for a name.
    found = parts(word, len(word))
    follows_name = text.sentence.shape[: parsed.i].endswith("E")
    has_name = any(look_up(part).kinds == "E" for part in (word, *found))
    return follows_name or has_name or word.endswith(_PLACE_ENDINGS) or len(found) < 2


def _is_firm(partners: re.Match[str]) -> bool:
    """ "H&M" and "Park & Ride", but not "Kaffee & Kuchen"."""
    names = partners[1], partners[2]
    is_odd = (name[0].isupper() and (len(name) < 3 or not look_up(name).is_noun) for name in names)
    return bool(partners[3]) or any(is_odd)


def _longer_names(sentence: Parsed) -> Iterator[Range]:
    """ "Deutsche Rentenversicherung", "Karl des Großen" and "Zentralrat der Muslime"."""
    for word, following in itertools.pairwise(sentence.words):
        last = None
        is_inside = word.i > 0 and sentence.words[word.i - 1].text.isalpha()
        if word.tag == "ADJA" and word.text.istitle() and is_inside:
            last = following if following.text[0].isupper() else None
        elif following.text in ("des", "der") and (word.tag == "NE" or is_institution(word)):
            noun = sentence.words[following.head]
            last = noun if noun.dep == "ag" or following.text == "des" else None
        elif following.text == "für" and is_institution(word):
            last = following
        if last and last.i > word.i:
            yield sentence.places[word.i][0], sentence.places[last.i][1]


def _language(word: Word) -> str:
    """F for foreign, G for German."""
    if not word.text.isalpha() or (word.tag == "NE" and not word.text.islower()):
        return "?"
    # The list lacks many a long German word, but few short ones.
    is_unknown = word.tag == "NE" or (len(word.text) < 12 and not look_up(word.text).frequency)
    return "F" if word.tag == "FM" or (word.text.islower() and is_unknown) else "G"


def _within(ranges: list[Range], start: int, size: int) -> Iterator[Range]:
    """From ranges in the prose, in order, to those in a sentence."""
    first = bisect.bisect_right(ranges, start, key=lambda found: found[1])
    last = bisect.bisect_left(ranges, start + size, key=lambda found: found[0])
    return ((max(0, a - start), min(size, b - start)) for a, b in ranges[first:last])


@functools.lru_cache(maxsize=8)
def _quotations(prose: str) -> list[Range]:
    return [match.span() for match in _QUOTATION.finditer(prose)]
