"""The texts of a prompt: a bundled version, or the user's file laid over the first version."""

import re
import tomllib
from pathlib import Path
from typing import Any

from stage_lab.errors import StageLabError, require_one_of
from stage_lab.support.text.encoding import read_text

FOLDER = Path(__file__).parent / "prompts"
_FIELD = re.compile(r"\{(\w+)\}")
_SENTENCE = {"text", "numbered"}

Wording = dict[str, Any]


def read_wording(source: str) -> Wording:
    versions = {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
    path = versions.get(source, Path(source).expanduser())
    if not path.is_file():
        raise StageLabError(
            f"model.prompts: there is no file {source}; give a TOML file, or choose from: "
            + ", ".join(versions)
        )
    try:
        own = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise StageLabError(f"{path}: {error}; write it like {versions['v1']}") from error
    if not own:
        raise StageLabError(f"{path}: holds no text; write it like {versions['v1']}")
    return dict(_laid_over(tomllib.loads(read_text(versions["v1"])), own, path, ""))


def filled(text: str, /, **values: str) -> str:
    """Unlike `str.format`, this leaves other braces alone, such as those of JSON."""
    return _FIELD.sub(lambda field: values.get(field[1], field[0]), text)


def _laid_over(usual: Any, own: Any, path: Path, key: str) -> Any:
    if type(own) is not type(usual):
        kind = "a text in quotes" if isinstance(usual, str) else f"a section [{key}]"
        raise StageLabError(f"{path}: {key} is {own!r:.40}; make it {kind}")
    if isinstance(usual, dict):
        for name in own:
            require_one_of(usual, f"key in {path}{key and f' under [{key}]'}:", name)
        return usual | {
            n: _laid_over(usual[n], own[n], path, f"{key}.{n}".lstrip(".")) for n in own
        }
    allowed, used = set(_FIELD.findall(usual)), set(_FIELD.findall(own))
    if allowed & _SENTENCE:
        allowed |= _SENTENCE
        if not used & _SENTENCE:
            raise StageLabError(f"{path}: {key} lacks the sentence; add {{text}} or {{numbered}}")
    if unknown := used - allowed:
        remedy = " or ".join(f"{{{name}}}" for name in sorted(allowed)) or "no field here"
        raise StageLabError(f"{path}: nothing fills {{{min(unknown)}}} in {key}; use {remedy}")
    if missing := allowed - _SENTENCE - {"form"} - used:
        raise StageLabError(f"{path}: {key} lacks {{{min(missing)}}}; add it")
    return own
