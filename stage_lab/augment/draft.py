"""One clause of a composed row, and the ways to add statements to it."""

import itertools
import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stage_lab.augment.stock import CIRCUMSTANCES, DETERMINERS, Host, Noun, Stock
from stage_lab.german import lexicon
from stage_lab.german.parse import Word, is_verb

_WEEKDAYS = "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag Wochenende Abend Morgen"
_FILLERS = "auch oft immer manchmal darum nur noch schon dann vielleicht meistens wieder deshalb"
_QUANTIFIERS = "viele einige manche alle mehrere zwei drei fünf zehn 4 12 100"
_OF_THE = {"dem": "vom", "der": "von der"}


class Token(NamedTuple):
    """A word, with a mark of its own for each statement whose span holds it."""

    text: str
    statements: frozenset[object] = frozenset()


def statement(*texts: str) -> list[Token]:
    """A new statement of these words."""
    own = frozenset([object()])
    return [Token(word, own) for word in " ".join(texts).split()]


def listed(items: Sequence[Sequence[Token]], rng: random.Random) -> list[Token]:
    last = rng.choices(["und", "oder", "sowie", ","], [14, 4, 1, 1])[0]
    links = ["", *[","] * (len(items) - 2), last]
    pairs = zip(links, items, strict=False)
    return [token for link, item in pairs for token in (Token(link), *item) if token.text]


class Draft:
    """`cells[i]` starts as the host's word i, and takes what is put before or after that word."""

    def __init__(self, host: Host, stock: Stock, rng: random.Random) -> None:
        self.host, self.stock, self.rng = host, stock, rng
        self.first_item: list[Token] = []
        spans = host.example.training_spans or [range(len(host.example.sentence.tokens))]
        marks = [(object(), span) for span in spans]
        self.cells = [
            [Token(_in_mid_sentence(w), frozenset(m for m, span in marks if w.token in span))]
            for w in host.words
        ]
        self._nouns = [word for word in host.words if self._stands_alone(word)]

    def tokens(self, start: int = 0, end: int | None = None) -> list[Token]:
        return list(itertools.chain(*self.cells[start:end]))

    def lengthen_list(self, more: int) -> None:
        """Makes a list of a noun or a predicate adjective, or lengthens the list that it ends."""
        host = self.host
        sites = [w for w in host.words if w.tag == "ADJD" and w.dep == "pd"]
        sites = [w for w in sites if not host.parse.children(w)] + [
            word
            for word in self._nouns
            if (word.dep != "sb" or host.verb.text.endswith(("n", "sind")))
            and host.parse.words[word.head].tag != "APPRART"
        ]
        if not sites:
            return
        word = self.rng.choice(sites)
        start, noun = host.parse.subtree(word)[0].i, Noun.of(host.parse, word)
        own = self.cells[word.i][0].statements
        if word.tag == "ADJD":
            texts = self._draw_words("adjective", more + 1)
        else:
            self._nouns.remove(word)
            kinds = self.rng.choice([["bare"], ["bare"], [noun.case], [noun.case], ["name"], []])
            if word.dep == "sb" and self.rng.random() < 0.5:
                kinds = ["name"]
            nouns = [
                self._draw_noun(*kinds or ["bare", "name", noun.case]) for _ in range(more + 1)
            ]
            texts = [f"{noun.determiner} {noun.text}" for noun in nouns if noun]
        if len(texts) < 2:
            return
        items = list(map(statement, texts[1:]))
        if word.dep == "cj" and host.words[start - 1].tag == "KON":
            self.cells[start - 1][:0] = [token for item in items for token in (Token(","), *item)]
        elif word.dep != "cj":
            # The first item is new as well, so that all are of one kind.
            self.first_item = [Token(text, own) for text in texts[0].split()]
            is_announced = word.dep == "oa" and word is host.words[-1] and self.rng.random() < 0.1
            self.cells[start : word.i + 1] = [[] for _ in range(start, word.i + 1)]
            self.cells[word.i] = [Token(":")] * is_announced
            self.cells[word.i] += listed([self.first_item, *items], self.rng)

    def add_adjectives(self, more: int) -> None:
        for word in self.rng.sample(self._nouns, len(self._nouns)):
            noun = Noun.of(self.host.parse, word)
            # After a definite article, a lone adjective only helps to name something known.
            is_named = more == 1 and noun.determiner.startswith("d")
            if word.tag == "NN" and (noun.determiner or noun.gender == "Plur") and not is_named:
                link = self.rng.choice([[], [], [Token(",")]])
                row = [statement(noun.inflect(a)) for a in self._draw_words("adjective", more)]
                row = [[*(link if n else []), *tokens] for n, tokens in enumerate(row)]
                grade = [Token("sehr")] * (self.rng.random() < 0.1)
                self.cells[word.i][:0] = itertools.chain(grade, *row)
                self._nouns.remove(word)
                return

    def add_parenthesis(self, more: int) -> None:
        for word in self.rng.sample(self._nouns, min(more, len(self._nouns))):
            if inside := self.rng.choice([self._noun_phrase(), self._noun_phrase(), self._time()]):
                self.cells[word.i] += statement(f"({inside})")
                self._nouns.remove(word)

    def add_circumstances(self, more: int) -> None:
        texts = self.circumstances(more)
        cut = self.rng.choice([len(texts), len(texts), self.rng.randint(0, len(texts))])
        last = max(w.i for w in self.host.words if not _closes_clause(w) or w is self.host.verb)
        self.cells[self._middle()] += itertools.chain(*map(statement, texts[:cut]))
        self.cells[last] += itertools.chain(*map(statement, texts[cut:]))

    def add_adverbs(self, more: int) -> None:
        if self._takes_circumstances():
            self.cells[self._middle()] += itertools.chain(*map(statement, self._adverbs(more)))

    def circumstances(self, number: int) -> list[str]:
        """Times, adverbs and phrases."""
        if not self._takes_circumstances():
            return []
        texts = [self._time() for chance in (0.45, 0.1) if self.rng.random() < chance]
        texts += self._adverbs(self.rng.choices([0, 1, 2], [14, 4, 1])[0])
        usable = sorted(CIRCUMSTANCES & self.stock.nouns.keys())
        weights = [len(self.stock.nouns[preposition]) ** 0.5 for preposition in usable]
        for preposition in self.rng.choices(usable, weights, k=number) if usable else ():
            noun = self.rng.choice(self.stock.nouns[preposition])
            texts.append(f"{preposition} {noun.determiner} {noun.text}")
        return list(dict.fromkeys(filter(None, texts)))[:number]

    def add_nothing(self) -> None:
        """Puts in words that add no statement, or the model would learn to count words."""
        rng, cell = self.rng, self.cells[self._middle()]
        own = self.cells[self.host.verb.i][0].statements
        roles = {word.dep for word in self.host.clause.dependents}
        if rng.random() < 0.3:
            fillers = rng.sample(_FILLERS.split(), rng.choice([1, 1, 2, 3]))
            cell += [Token(filler, own) for filler in fillers]
        elif roles & {"oa", "da"} == {"oa"} and rng.random() < 0.4:
            # Who gets the object. A rare name stands just where an adverb would.
            name = self._draw_noun("name")
            cell += [Token(text, own) for text in (name.text.split() if name else ())]
        elif self._nouns:
            word = self._nouns.pop(rng.randrange(len(self._nouns)))
            noun, own = Noun.of(self.host.parse, word), self.cells[word.i][0].statements
            whole = self._draw_noun("Dat") if noun.determiner.startswith("d") else None
            if whole and whole.determiner in _OF_THE and rng.random() < 0.7:
                # "Die Tür vom Haus" could be "die Haustür".
                part = f"{_OF_THE[whole.determiner]} {whole.text}"
                self.cells[word.i] += [Token(text, own) for text in part.split()]
                return
            if noun.determiner:
                # Any adjective will do: real comparatives are too few to show the ending.
                texts = [noun.inflect(f"{stem}er") for stem in self._draw_words("adjective", 1)]
                texts = list(filter(self.stock.allows, texts))
            else:
                texts = [rng.choice(_QUANTIFIERS.split())] * (noun.gender == "Plur")
            self.cells[word.i][:0] = [Token(text, own) for text in texts]

    def shorten(self) -> None:
        """Leaves the subject and the verbs, as in "Anna lacht, singt und tanzt"."""
        host = self.host
        if host.clause.full_verb.tag.startswith("VV"):
            for word in host.words[host.verb.i :]:
                if not is_verb(word) and word.tag != "PTKVZ":
                    self.cells[word.i] = []

    def change_subject(self) -> None:
        """To any name or noun, or to the "wir" and "Sie" that an encyclopedia lacks."""
        host = self.host
        if host.example.annotation.count > 1 or host.agreement not in ("3", "Plur"):
            return
        noun = self._draw_noun("name", "Nom")
        if noun and (noun.gender == "Plur") == (host.agreement == "Plur"):
            text = f"{noun.determiner} {noun.text}"
        else:
            text = self.rng.choice(["wir", "Sie"]) * (host.agreement == "Plur")
        if text:
            own = self.cells[0][0].statements
            self.cells[: host.verb.i] = [[] for _ in range(host.verb.i)]
            self.cells[host.verb.i - 1] = [Token(part, own) for part in text.split()]
            self._nouns = [word for word in self._nouns if word.i > host.verb.i]

    def _takes_circumstances(self) -> bool:
        """Whether the verb has all that it needs without them."""
        clause = self.host.clause
        has_phrase = any(word.tag.startswith("APPR") for word in clause.dependents)
        return not clause.says_only_existence and (clause.has_complement or has_phrase)

    def _adverbs(self, number: int) -> list[str]:
        kinds = self.rng.choices(["adverb", "adjective"], k=number)
        return [word for kind in kinds for word in self._draw_words(kind, 1)]

    def _stands_alone(self, word: Word) -> bool:
        """A noun with nothing but a determiner right before it."""
        parse = self.host.parse
        phrase = parse.subtree(word)
        return (
            word.tag in ("NN", "NE")
            and word.dep in ("sb", "oa", "da", "pd", "nk", "cj")
            and parse.words[word.head].tag not in ("NN", "NE")
            and [w.tag in DETERMINERS and w.i == word.i - 1 for w in phrase[:-1]] in ([], [True])
            and phrase[-1] is word
        )

    def _middle(self) -> int:
        """The last of the finite verb, and the subject and the pronouns that follow it."""
        host, place = self.host, self.host.verb.i
        if host.subject:
            place = max(place, *(w.i for w in host.parse.subtree(host.subject) if w in host.words))
        while place + 1 < len(host.words) and host.words[place + 1].tag in ("PPER", "PRF"):
            place += 1
        return place

    def _time(self) -> str:
        rng = self.rng
        month, year = rng.choice(sorted(lexicon.MONTHS)).title(), rng.randint(1850, 2040)
        day = f"am {rng.randint(1, 28)}. {month}"
        weekday = f"am {rng.choice(_WEEKDAYS.split())}"
        hour = f"um {rng.randint(6, 22)} Uhr"
        text = rng.choice([day, f"{day} {year}", f"im {month}", f"im Jahr {year}", weekday, hour])
        return text if all(map(self.stock.allows, text.split())) else ""

    def _noun_phrase(self) -> str:
        noun = self._draw_noun("bare", "name", "Nom")
        return f"{noun.determiner} {noun.text}".strip() if noun else ""

    def _draw_noun(self, *kinds: str) -> Noun | None:
        nouns = self.stock.nouns.get(self.rng.choice(kinds))
        return self.rng.choice(nouns) if nouns else None

    def _draw_words(self, kind: str, number: int) -> list[str]:
        words = self.stock.words.get(kind, [])
        return self.rng.sample(words, min(number, len(words)))


def marks_of(tokens: Iterable[Token]) -> set[object]:
    return set().union(*(token.statements for token in tokens))


def _closes_clause(word: Word) -> bool:
    return is_verb(word) or word.tag in ("PTKVZ", "PTKZU") or (word.tag, word.dep) == ("ADJD", "pd")


def _in_mid_sentence(word: Word) -> str:
    return word.text if word.i or word.tag in ("NN", "NE") else word.text.lower()
