"""Made-up sentences whose count the guidelines fix, built from the frames in `probes.toml`."""

import itertools
import random
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from stage_lab.errors import StageLabError
from stage_lab.support.text.encoding import read_text

FRAMES = Path(__file__).with_name("probes.toml")
CASES = 60
MOST_IN_INVARIANCE = 5
_FIELD = re.compile(r"\{(\w+)\}")

Fields = dict[str, str]


@dataclass(frozen=True)
class Case:
    """`phrase` holds `count` statements. With a `base`, it holds that many more than the base."""

    kind: str
    capability: str
    phrase: str
    count: int
    base: str | None = None


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Capability(_Strict):
    most: PositiveInt = 1
    slots: dict[str, list[str]] = {}
    before: str = ""
    before_last: str = ""
    sets: Fields = {}
    forms: list[str] = []
    of: list[str] = []

    def fields(self, pieces: int, seed: float) -> Fields:
        """For one seed, more pieces hold the fewer ones."""
        filled = dict(self.sets)
        for slot, entries in self.slots.items():
            rng = random.Random(seed)
            last = _either(self.before_last or self.before, rng)
            order = rng.sample(range(len(entries)), len(entries))
            drawn = [(e, _either(entries[e], rng)) for e in order]
            texts = [text for _, text in sorted(drawn[:pieces])]
            links = [self.before] * (pieces - 1) + [last]
            filled[slot] = " ".join(itertools.chain(*zip(links, texts, strict=False)))
        return filled


class Frames(_Strict):
    function_words: str = ""
    forms: Fields
    fields: Fields = {}
    tables: dict[str, list[str]] = {}
    adds: dict[str, Capability] = {}
    adds_none: dict[str, Capability] = {}
    direction: dict[str, list[str]] = {}
    invariance: dict[str, Capability] = {}

    @classmethod
    def read(cls, path: Path = FRAMES) -> Self:
        try:
            frames = cls(**tomllib.loads(read_text(path)))
            frames._check()
            return frames
        except ValidationError as error:
            first = error.errors()[0]
            fault = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        except RecursionError:
            fault = "a field holds itself"
        except ValueError as error:
            fault = str(error)
        raise StageLabError(f"{path}: {fault}; see docs/measuring.md")

    def cases(self, seed: int = 0, each: int = CASES) -> Iterator[Case]:
        """Every capability has its own draws, so adding one changes no other."""
        for kind in ("adds", "adds_none", "direction", "invariance"):
            for name in getattr(self, kind):
                rng = random.Random(f"{seed} {kind} {name}")
                yield from (self._case(kind, name, number, rng) for number in range(each))

    def content_words(self) -> set[str]:
        """Every word that a probe can hold, but for the function words. In lower case."""
        texts = [
            *self.forms.values(),
            *self.fields.values(),
            *itertools.chain(*self.tables.values()),
        ]
        for own in self._capabilities():
            texts += [*own.forms, *own.sets.values(), *itertools.chain(*own.slots.values())]
        words = re.findall(r"(?<![\\\w])[^\W\d][\w-]*", _FIELD.sub("", " ".join(texts)).lower())
        return set(words) - set(self.function_words.split())

    def _case(self, kind: str, name: str, number: int, rng: random.Random) -> Case:
        scene, seed = self._scene(rng), rng.random()

        def build(own: Capability, pieces: int, change: Fields | None = None) -> str:
            parts = [(own, pieces)]
            if own.of:
                places = [part for part in own.of for _ in range(self.adds[part].most)]
                shares = Counter(random.Random(seed).sample(places, pieces))
                parts = [(self.adds[part], share) for part, share in shares.items()]
            fields = dict(scene)
            for part, share in parts:
                fields |= part.fields(share, seed) if share else {}
            forms = [
                form
                for form in own.forms or self.forms.values()
                if all(self._has_room(form, part) for part, _ in parts)
            ]
            return _written(random.Random(seed).choice(forms), fields | (change or {}))

        if kind == "direction":
            own = self.adds[rng.choice(self.direction[name])]
            pieces = number % own.most
            return Case(kind, name, build(own, pieces + 1), 1, build(own, pieces))
        if kind == "invariance":
            own = rng.choice([own for own in self.adds.values() if not own.sets])
            pieces = min(number % (MOST_IN_INVARIANCE + 1), own.most)
            changed = build(own, pieces, self.invariance[name].sets)
            base = build(own, pieces)
            return Case(kind, name, changed, 0, base)
        own = getattr(self, kind)[name]
        pieces = 1 + number % own.most
        return Case(kind, name, build(own, pieces), 1 + pieces * (kind == "adds"))

    def _capabilities(self) -> list[Capability]:
        return [*self.adds.values(), *self.adds_none.values(), *self.invariance.values()]

    def _scene(self, rng: random.Random) -> Fields:
        scene = dict(self.fields)
        for header, rows in self.tables.items():
            scene |= zip(_cells(header), _cells(rng.choice(rows)), strict=True)
        return scene

    def _has_room(self, form: str, own: Capability) -> bool:
        return not own.slots or not self._reachable(form).isdisjoint(own.slots)

    def _reachable(self, text: str) -> set[str]:
        names = set(_FIELD.findall(text))
        return names.union(*(self._reachable(self.fields.get(name, "")) for name in names))

    def _check(self) -> None:
        """A slip in the file would otherwise give sentences with a wrong count."""
        known = {*self.fields, *itertools.chain(*map(_cells, self.tables))}
        known = known.union(*(own.slots for own in self._capabilities()))
        if unknown := set(_FIELD.findall(self.model_dump_json())) - known:
            raise ValueError(f"nothing fills {{{min(unknown)}}}")
        for own in self._capabilities():
            _written(" ".join([*self.forms.values(), *own.forms]), self.fields | own.sets)
        for header, rows in self.tables.items():
            if not rows or any(len(_cells(row)) != len(_cells(header)) for row in rows):
                raise ValueError(f"tables.'{header}' needs rows with a cell for each column")
        for name in itertools.chain(*self.direction.values(), *(c.of for c in self.adds.values())):
            if name not in self.adds or self.adds[name].of:
                raise ValueError(f"'{name}' is no capability with slots under adds")
        for name, own in (self.adds | self.adds_none).items():
            sizes = [sum(self.adds[part].most for part in own.of)] * bool(own.of)
            least = min([*sizes, *map(len, own.slots.values())], default=name not in self.adds)
            if least < own.most:
                raise ValueError(f"{name} has fewer pieces than its most of {own.most}")
            if not any(self._has_room(form, own) for form in own.forms or self.forms.values()):
                raise ValueError(f"no form has a slot of {name}")


def _written(form: str, fields: Mapping[str, str]) -> str:
    def fill(text: str) -> str:
        return _FIELD.sub(lambda field: fill(fields.get(field[1], "")), text)

    text = re.sub(r" (?=[,.?])", "", " ".join(fill(form).split()))
    return re.sub(r"(?:^|(?<=: ))\w", lambda first: first[0].upper(), text)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("|")]


def _either(entry: str, rng: random.Random) -> str:
    return rng.choice(entry.split(" / "))
