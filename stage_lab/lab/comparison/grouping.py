"""Which runs share a table, and the names that tell them apart there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from more_itertools import map_reduce

from stage_lab.lab.comparison.entry import Entry
from stage_lab.lab.comparison.prediction_files import RECORDED
from stage_lab.lab.runs.gold import PROTOCOLS, Gold
from stage_lab.types import Example


def by_sentences(entries: Sequence[Entry], protocol: str | None = None) -> list[list[Entry]]:
    """Those with the same sentences and labels. They share a name only if they are seeds."""
    tables, titles = [], Counter[str]()
    ordered = sorted(entries, key=lambda entry: _precedence(entry.gold))
    for group in map_reduce(ordered, lambda e: (*sorted(map(_content, e.gold.examples)),)).values():
        first = group[0].gold
        if group := [e for e in group if protocol in (None, first.protocol, e.gold.own_protocol)]:
            gold, title = group[0].gold, group[0].gold.title
            if gold.trained_on and not gold.standard and gold.key == group[-1].gold.key:
                title += f", trained on {gold.trained_on}"
            titles[title] += 1  # A file of labels may have been edited between two runs.
            title += f", version {gold.key[:6]}" if titles[title] > 1 else ""
            tables.append(_on_one_gold(_named_apart(group), replace(gold, title=title)))
    return tables


def _precedence(gold: Gold) -> tuple[object, ...]:
    place = (*PROTOCOLS, gold.protocol).index(gold.protocol)
    return not gold.official, not gold.standard, place, gold.data, gold.title, gold.key


def _content(example: Example) -> tuple[object, ...]:
    return example.sentence.tokens, example.annotation.count, example.annotation.spans or ()


def _on_one_gold(entries: Sequence[Entry], gold: Gold) -> list[Entry]:
    """Files may hold the same sentences in another order, or under other ids."""

    def places(examples: Sequence[Example]) -> list[int]:
        keys = [(_content(example), example.sentence.id) for example in examples]
        return sorted(range(len(keys)), key=keys.__getitem__)

    shared, moved = places(gold.examples), []
    for entry in entries:
        pairs = sorted(zip(shared, places(entry.gold.examples), strict=True))
        own = replace(gold, training_rows=entry.gold.training_rows)
        moved.append(replace(entry, gold=own, predicted=[entry.predicted[i] for _, i in pairs]))
    return moved


def _named_apart(entries: Sequence[Entry]) -> list[Entry]:
    """A name gets the settings that its namesakes differ in, its training and at last its place."""
    trainings = {e.gold.key: e.gold.trained_on for e in entries if e.gold.trained_on}
    of_runs, named = {entry.name for entry in entries if entry.settings}, []
    for group in map_reduce(entries, lambda entry: (entry.gold.key, entry.name)).values():
        runs, gold = [entry.settings for entry in group if entry.settings], group[0].gold
        keys = sorted(key for key in set().union(*runs) if len({r.get(key) for r in runs}) > 1)
        training = ""
        if gold.trained_on and len(trainings) > 1 and not gold.standard:
            is_edited = list(trainings.values()).count(gold.trained_on) > 1
            training = f" (trained on {gold.trained_on}{f', version {gold.key[:6]}' * is_edited})"
        for e in group:
            swept = {k: f" {shortest(k, keys)}={e.settings[k]}" for k in keys if k in e.settings}
            kind = " (file)" if not e.settings and e.name in of_runs else ""
            name = "".join([e.name, *swept.values(), kind, training])
            named.append(replace(e, name=name, swept=swept))
    return [e for group in map_reduce(named, lambda e: e.name).values() for e in _placed(group)]


def _placed(namesakes: list[Entry]) -> list[Entry]:
    """The seeds within one folder stay together, if its name is enough to tell them apart."""
    for place in (lambda entry: "", _collection, lambda entry: entry.source):
        if len({(entry.seed, place(entry)) for entry in namesakes}) == len(namesakes):
            break
    return [replace(e, name=f"{e.name} ({place(e)})") if place(e) else e for e in namesakes]


def _collection(entry: Entry) -> str:
    """The folder that holds a file and its other seeds."""
    path = Path(entry.source)
    return str(path.parent.parent if RECORDED.fullmatch(path.stem) else path.parent)


def shortest(key: str, keys: Sequence[str]) -> str:
    last = key.rpartition(".")[2]
    return last if sum(other.rpartition(".")[2] == last for other in keys) == 1 else key
