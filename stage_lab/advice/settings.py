"""`stage-lab.toml`: what an organisation has decided about its texts."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from stage_lab.advice.choices import Choices
from stage_lab.advice.levels import LEVELS, Level
from stage_lab.advice.rule_book import named
from stage_lab.errors import StageLabError
from stage_lab.support.text.encoding import decode, read_bytes

FILE_NAME = "stage-lab.toml"
MAX_BYTES = 5 * 2**20

_Level = Annotated[Level, BeforeValidator(lambda level: str(level).strip().lower())]
_Limit = Annotated[int, Field(ge=1, strict=True)]
# A key with an umlaut or of several words.
_NEEDS_QUOTES = re.compile(r"(?m)(?:^|[{,]) *+(?![-A-Za-z\d_]++\s*=)(\w[-\w ]{0,80}?) *=")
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


class Settings(Choices):
    """Choices that can be read from a file. Its rules are checked against the rule book."""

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
        text = decode(data, str(path)) if data else ""
        try:
            values = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            key = _NEEDS_QUOTES.search(text)
            example = f'"{key[1]}" = "…"' if key else 'level = "split" or terms = ["…", "…"]'
            raise StageLabError(f"{path}: {error}; write {example}, in straight quotes") from error
        return cls(**{key: _checked(path, key, value) for key, value in values.items()})


def _checked(path: Path, key: str, value: object) -> Any:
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
