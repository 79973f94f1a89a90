"""Which runs share a table: those scored on the same sentences and labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from stage_lab.lab.comparison.gold import PROTOCOLS, Gold
from stage_lab.lab.comparison.sources import Entry
from stage_lab.types import Example


def by_sentences(entries: Sequence[Entry], protocol: str | None = None) -> list[list[Entry]]:
    """The entries of a group have one gold, and share a name only if they are seeds."""
    by_gold = defaultdict(list)
    for entry in entries:
        by_gold[entry.gold].append(entry)
    groups = defaultdict(list)
    for gold in sorted(by_gold, key=_precedence):
        groups[tuple(sorted(map(_content, gold.scored)))].append(gold)
    chosen = [
        [gold for gold in golds if protocol in (None, golds[0].protocol, gold.own_protocol)]
        for golds in groups.values()
    ]
    return [_merged({gold: by_gold[gold] for gold in golds}) for golds in chosen if golds]


def _precedence(gold: Gold) -> tuple[object, ...]:
    place = (*PROTOCOLS, gold.protocol).index(gold.protocol)
    return not gold.official, not gold.standard, place, gold.data, gold.title, gold.key


def _content(example: Example) -> tuple[object, ...]:
    return example.sentence.tokens, example.annotation.count, example.annotation.spans or ()


def _merged(by_gold: dict[Gold, list[Entry]]) -> list[Entry]:
    """The first gold gives the table its ids, topics and order."""
    first, *others = by_gold
    if not others:
        return by_gold[first]
    shared = replace(first, title=first.scored_on)
    places = _sorted_places(shared)
    suffixes = _suffixes(list(by_gold))
    of_runs = {e.name + suffixes[g] for g, group in by_gold.items() if g.trained_on for e in group}
    merged = []
    for gold, entries in by_gold.items():
        own_place = dict(zip(places, _sorted_places(gold), strict=True))
        for entry in entries:
            name = entry.name + suffixes[gold]
            if not gold.trained_on and name in of_runs:
                name += " (file)"
            predicted = [entry.predicted[own_place[place]] for place in range(len(places))]
            merged.append(replace(entry, name=name, gold=shared, predicted=predicted))
    return merged


def _sorted_places(gold: Gold) -> list[int]:
    """Files may hold the same sentences in another order, or under other ids."""
    keys = [(_content(example), example.sentence.id) for example in gold.scored]
    return sorted(range(len(keys)), key=keys.__getitem__)


def _suffixes(golds: Sequence[Gold]) -> dict[Gold, str]:
    """What a row's name says of its training. That of a prediction file is unknown."""
    uses = Counter(gold.trained_on for gold in golds if gold.trained_on)
    suffixes = dict.fromkeys(golds, "")
    for gold in golds:
        if gold.trained_on and uses.total() > 1 and not (gold.standard and gold is golds[0]):
            # A training file may have been edited between two runs.
            version = f", version {gold.key[:6]}" if uses[gold.trained_on] > 1 else ""
            suffixes[gold] = f" (trained on {gold.trained_on}{version})"
    return suffixes
