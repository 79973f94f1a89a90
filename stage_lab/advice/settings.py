"""`stage-lab.toml`: what an organisation has decided about its texts."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from stage_lab.advice.levels import LEVELS, Level
from stage_lab.advice.terms import Terms
from stage_lab.documents.sentences.spelling import corpus_spelling
from stage_lab.errors import StageLabError
from stage_lab.support.text.encoding import decode, read_bytes

FILE_NAME = "stage-lab.toml"
MAX_BYTES = 5 * 2**20

_Level = Annotated[Level, BeforeValidator(lambda level: str(level).strip().lower())]
_Limit = Annotated[int, Field(ge=1, strict=True)]
_LEVELS = ", ".join(LEVELS)
# For each key: its type, that in words, and an example.
_KEYS: dict[str, tuple[Any, str, str]] = {
    "level": (_Level, f"level ({_LEVELS})", '"consider"'),
    "terms": (tuple[str, ...], "list of texts", '["…", "…"]'),
    "accepted": (tuple[str, ...], "list of texts", '["…", "…"]'),
    "select": (Annotated[tuple[str, ...], Field(min_length=1)], "list of rules", '["statements"]'),
    "ignore": (tuple[str, ...], "list of rules", '["list"]'),
    "levels": (dict[str, _Level], f"table of levels ({_LEVELS})", '{ list = "note" }'),
    "max_statements": (_Limit, "number from 1", "2"),
    "max_words": (_Limit, "number from 1", "12"),
    "max_letters": (_Limit, "number from 1", "15"),
    "separator": (Literal["-", "·"], "hyphen or Mediopunkt", '"-" or "·"'),
    "replacements": (dict[str, str], "table of words", '{ "Entgelt" = "Geld" }'),
}


@dataclass(frozen=True)
class Settings:
    """`level` is the least that reports show and that fails a check; None means `consider`.

    `terms` raise no issue, and a sentence in `accepted` is marked as accepted. `select` and
    `ignore` name rules or their group; `levels` gives a rule another level. `separator` joins the
    parts of a long word, and None follows the document. `replacements` maps words to plain ones.
    """

    level: Level | None = None
    terms: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    levels: Mapping[str, Level] = field(default_factory=dict, hash=False)
    max_statements: int = 1
    max_words: int = 12
    max_letters: int = 15
    separator: str | None = None
    replacements: Mapping[str, str] = field(default_factory=dict, hash=False)

    @classmethod
    def beside(cls, path: str | Path) -> "Settings":
        """The nearest settings: beside a document, in a folder, or further up. Else defaults."""
        # Unlike `resolve`, this drops ".." and yet leaves a linked document in its own folder.
        start = Path(os.path.normpath(Path(path).absolute()))
        for folder in (start, *start.parents):
            if os.path.isfile(folder / FILE_NAME):  # noqa: PTH113 (False in a closed folder)
                return cls.read(folder / FILE_NAME)
        return cls()

    @classmethod
    def read(cls, path: Path) -> "Settings":
        data = read_bytes(path, MAX_BYTES)
        try:
            values = tomllib.loads(decode(data, str(path)) if data else "")
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise StageLabError(
                f'{path}: {error}; write level = "split" or terms = ["…", "…"], in straight quotes'
            ) from error
        return cls(**{key: _checked(path, key, value) for key, value in values.items()})

    def accepts(self, sentence: str) -> bool:
        return bool(self.accepted) and _wording(sentence) in self._accepted

    @cached_property
    def known_terms(self) -> Terms:
        return Terms(self.terms)

    @cached_property
    def _accepted(self) -> frozenset[str]:
        return frozenset(map(_wording, self.accepted))


def _checked(path: Path, key: str, value: object) -> Any:
    from stage_lab.advice.rule_book import named  # The rules read the settings.

    if key not in _KEYS:
        raise StageLabError(f"{path}: unknown key {key!r}; use {', '.join(_KEYS)}")
    shape, wanted, example = _KEYS[key]
    try:
        checked = TypeAdapter(shape).validate_python(value)
    except ValidationError as error:
        raise StageLabError(f"{path}: {key} is no {wanted}; write {key} = {example}") from error
    if key in ("select", "ignore"):
        named(checked, f"{path}: {key}")
    if key == "levels":
        return {id: level for n, level in checked.items() for id in named([n], f"{path}: {key}")}
    # TOML puts every key below a [table] into it, where it would silently do nothing.
    if key == "replacements" and (lost := _KEYS.keys() & checked):
        raise StageLabError(f"{path}: {lost.pop()} stands below [{key}]; move it above that line")
    return checked


def _wording(sentence: str) -> str:
    """The same whatever the line breaks, hyphens, kind of quotes, letter case and full stop."""
    spelt = "".join(map(corpus_spelling, sentence.split())).casefold()
    return "".join(c for c in spelt if c.isalnum() or c in ",;:?()")
