"""Rows with many statements, composed from real sentences. Their labels hold by construction."""

import itertools
import logging
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import PositiveInt

from stage_lab.augment.draft import Draft, Token, listed, marks_of
from stage_lab.augment.stock import Host, Stock
from stage_lab.backends.dependency import parse
from stage_lab.corpus.probes import Frames
from stage_lab.corpus.protocols import Fold, without
from stage_lab.german import lexicon
from stage_lab.monitor import SILENT, Monitor
from stage_lab.types import Annotation, Example, Sentence

log = logging.getLogger(__name__)

# How often a row aims at 1, 2, 3 … statements.
COUNT_WEIGHTS = (14, 10, 20, 17, 14, 10, 7, 5, 4, 3, 1, 1)
MAX_WORDS = 45
# Each way to grow a clause, with its weight and the most statements that it adds at once.
_GROWTH = {
    Draft.lengthen_list: (8, 11),
    Draft.add_circumstances: (7, 6),
    Draft.add_adjectives: (4, 4),
    Draft.add_adverbs: (3, 2),
    Draft.add_parenthesis: (1, 2),
}
_SUBORDINATORS = "weil weil wenn wenn damit obwohl bevor als dass während sobald bis falls nachdem"
_OPENERS = ("das heißt :", "das heißt ,", "das bedeutet :", "manche sagen :", "manche sagen ,")
_NO_SPAN_WORDS = lexicon.words("der die das den dem des ein eine einen einem einer eines , :")


@dataclass(frozen=True)
class Composed:
    """Adds up to `rows` rows, made from the fold's training rows alone."""

    rows: PositiveInt = 5000
    pipeline: str = "de_core_news_md"
    seed: int = 0

    def augment(self, fold: Fold, monitor: Monitor = SILENT) -> Fold:
        added = without(compose(fold.train, self.rows, self.pipeline, self.seed), fold.scored)
        monitor.metric("composed_rows", len(added))
        log.info("Added %d composed rows.", len(added))
        if not added:
            log.warning("no training row is a plain main clause, so none could be composed")
        return Fold([*fold.train, *added], fold.scored)


def compose(parents: Sequence[Example], rows: int, pipeline: str, seed: int) -> list[Example]:
    """Different rows, none of which holds a content word of the probes."""
    parses = parse([parent.sentence for parent in parents], pipeline)
    stock = Stock(parents, parses, Frames.read().content_words())
    composer, made = _Composer(stock, random.Random(seed)), dict[str, Example]()
    # A few parents may not have so many different rows in them.
    for number in range(3 * rows if composer.hosts else 0):
        row = composer.row(number)
        if len(made) == rows:
            break
        if len(row.sentence.tokens) <= MAX_WORDS:
            made.setdefault(row.sentence.phrase, row)
    return list(made.values())


class _Composer:
    def __init__(self, stock: Stock, rng: random.Random) -> None:
        self.stock, self.rng = stock, rng
        self.drafts: list[Draft] = []
        self.is_terse = False
        # Most short sentences say "ist" or "hat", and the model must meet many other verbs.
        verbs = Counter(host.verb.text for host in stock.hosts)
        self.hosts = [h for h in stock.hosts if rng.random() < 4 / verbs[h.verb.text] ** 0.5]
        # Clauses that open with a one-statement subject can be taken apart.
        self.alike: dict[tuple[str, ...], list[Host]] = defaultdict(list)
        for host in self.hosts:
            if host.agreement and host.example.annotation.count == 1 and len(host.words) <= 7:
                for kind in ((), (host.agreement,), _verb_bracket(host)):
                    self.alike[kind].append(host)

    def row(self, number: int) -> Example:
        rng, self.drafts, self.is_terse = self.rng, [], False
        [more] = rng.choices(range(len(COUNT_WEIGHTS)), COUNT_WEIGHTS)
        if more and self.alike[()] and rng.random() < 0.45:
            self.is_terse = rng.random() < 0.25
            clauses = 1 + min(rng.choice([more, more, 1, 1, rng.randint(1, more)]), 7)
            shares = Counter(rng.choices(range(clauses), k=more + 1 - clauses))
            joins = [self._main_clauses, self._predicates, self._with_subordinates]
            [join] = rng.choices(joins, [3, 2, 2])
            tokens = join([shares[clause] for clause in range(clauses)])
        else:
            tokens = self._one_clause(more)
        if rng.random() < 0.05 and tokens[-1].text != "?":
            tokens[:0] = map(Token, rng.choice(_OPENERS).split())
        return _example(tokens, [draft.host.example for draft in self.drafts], number)

    def _grown(self, hosts: Sequence[Host], more: int) -> Draft:
        """A clause with about `more` statements beyond the first. Not every host has room."""
        rng, draft = self.rng, Draft(self.rng.choice(hosts), self.stock, self.rng)
        self.drafts.append(draft)
        if rng.random() < 0.5:
            draft.change_subject()
        if self.is_terse and not more and rng.random() < 0.8:
            draft.shorten()
            return draft
        is_mixed, ways = rng.random() < 0.5, dict(_GROWTH)
        while ways and (left := more + 1 - len(marks_of(draft.tokens()))) > 0:
            [grow] = rng.choices(list(ways), [weight for weight, _ in ways.values()])
            grow(draft, min(rng.randint(1, left) if is_mixed else left, ways.pop(grow)[1]))
        if rng.random() < (0.2 if more or len(self.drafts) > 1 else 0.9):
            draft.add_nothing()
        return draft

    def _one_clause(self, more: int) -> list[Token]:
        order = self.rng.choices(["plain", "fronted", "question"], [7, 2, 1])[0]
        draft = self._grown(self.hosts, more - (order == "fronted" and more > 1))
        tokens = draft.tokens()
        if draft.host.agreement and order == "question":
            return [*_inverted(draft), Token("?")]
        if draft.host.agreement and order == "fronted":
            front = draft.circumstances(int(more > 1))
            own = frozenset([object()] if front else draft.cells[draft.host.verb.i][0].statements)
            words = (front or [self.rng.choice(["dann", "deshalb", "danach"])])[0].split()
            return [*(Token(word, own) for word in words), *_inverted(draft)]
        if draft.first_item and _is_one_list(draft):
            # What is common to all items of a list lies in no span.
            common = marks_of(draft.first_item)
            return [
                Token(t.text) if t.statements == common and t not in draft.first_item else t
                for t in tokens
            ]
        return tokens + [Token("?")] * draft.host.example.sentence.phrase.strip().endswith("?")

    def _main_clauses(self, shares: Sequence[int]) -> list[Token]:
        clauses = [self._grown(self.alike[()], share).tokens() for share in shares]
        if self.rng.random() < 0.2:
            link = [Token(","), Token(self.rng.choice(["aber", "denn"]))]
            return [*listed(clauses[:-1], self.rng), *link, *clauses[-1]]
        return listed(clauses, self.rng)

    def _predicates(self, shares: Sequence[int]) -> list[Token]:
        """Clauses that share their subject, and their modal or auxiliary if they have one."""
        first = self._grown(self.alike[()], shares[0])
        has_bracket = len(first.host.clause.verbs) > 1
        hosts = self.alike[_verb_bracket(first.host) if has_bracket else (first.host.agreement,)]
        others = [self._grown(hosts, share) for share in shares[1:]]
        rests = [draft.tokens(draft.host.verb.i + has_bracket) for draft in others]
        if self.rng.random() < 0.8:
            return listed([first.tokens(), *rests], self.rng)
        tokens = listed([_inverted(first), *rests], self.rng)
        return self.rng.choice([[*tokens, Token("?")], [Token("dann"), *tokens]])

    def _with_subordinates(self, shares: Sequence[int]) -> list[Token]:
        main, *others = [self._grown(self.alike[()], share) for share in shares]
        tokens = main.tokens()
        for number, draft in enumerate(others):
            verb = draft.host.verb.i
            own, style = draft.cells[verb][0].statements, self.rng.random()
            if style < 0.15:
                tokens += [Token(self.rng.choice(["und", ","])), *draft.tokens()]
            elif style < 0.3 and tokens[-1].text.istitle():
                pronoun = "die" if draft.host.agreement == "Plur" else "der die das"
                relative = Token(self.rng.choice(pronoun.split()), own)
                tokens += [Token(","), relative, *_verb_last(draft)]
            else:
                opening = Token(self.rng.choice(_SUBORDINATORS.split()), own)
                clause = [opening, *draft.tokens(0, verb), *_verb_last(draft)]
                if number == 0 and style > 0.7:
                    tokens = [*clause, Token(","), *_inverted(main)]
                else:
                    tokens += [Token(","), *clause]
        return tokens


def _verb_bracket(host: Host) -> tuple[str, ...]:
    return ("bracket", *(verb.tag for verb in host.clause.verbs))


def _is_one_list(draft: Draft) -> bool:
    cell = next(cell for cell in draft.cells if draft.first_item[0] in cell)
    return draft.host.example.annotation.count == 1 and marks_of(cell) == marks_of(draft.tokens())


def _inverted(draft: Draft) -> list[Token]:
    verb = draft.host.verb.i
    finite, *inserted = draft.cells[verb]
    return [finite, *draft.tokens(0, verb), *inserted, *draft.tokens(verb + 1)]


def _verb_last(draft: Draft) -> list[Token]:
    """The clause without its subject, and with the finite verb at the end."""
    finite, *rest = draft.tokens(draft.host.verb.i)
    if draft.host.words[-1].tag == "PTKVZ":
        finite = finite._replace(text=rest.pop().text + finite.text)
    return [*rest, finite]


def _example(tokens: Sequence[Token], parents: Sequence[Example], number: int) -> Example:
    texts: list[str] = []
    spans: dict[object, list[int]] = defaultdict(list)
    for token in itertools.chain(tokens, [Token(".")] * (tokens[-1].text != "?")):
        if token.text in ",:.?" and texts:
            texts[-1] += token.text
            continue
        for mark in token.statements if token.text not in _NO_SPAN_WORDS else ():
            spans[mark].append(len(texts))
        texts.append(token.text)
    texts[0] = texts[0][0].upper() + texts[0][1:]
    count = len(marks_of(tokens))
    # A statement of nothing but words that no span takes leaves the spans unknown.
    known = tuple(sorted(map(tuple, spans.values()))) if len(spans) == count else None
    first, *others = [parent.sentence for parent in parents]
    return Example(
        Sentence(f"{first.id}~composed{number}", tuple(texts), first.topic),
        Annotation(count, known if count > 1 else ()),
        first.id,
        tuple(other.id for other in others),
    )
