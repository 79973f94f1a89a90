"""Checking a user's settings against the signature of what takes them."""

import difflib
import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from stage_lab.errors import StageLabError

Share = Annotated[float, Field(ge=0, le=1)]

# Hydra reads name=2024 as a number.
_LENIENT = ConfigDict(coerce_numbers_to_str=True, arbitrary_types_allowed=True)


def checked(target: Callable[..., Any], values: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """`values` in the types of `target`'s parameters. Messages put `prefix` before each name."""
    parameters = inspect.signature(target).parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    converted = dict(values)
    for name, value in values.items():
        if name not in parameters and not takes_any:
            close = difflib.get_close_matches(name, parameters, n=1)
            remedy = f"write {prefix}{close[0]}" if close else "leave it out"
            raise StageLabError(f"{prefix}{name} is no setting here; {remedy}")
        wanted = parameters[name].annotation if name in parameters else inspect.Parameter.empty
        # Whatever takes a group of settings checks that group itself.
        if wanted is inspect.Parameter.empty or isinstance(wanted, str) or isinstance(value, dict):
            continue
        try:
            converted[name] = TypeAdapter(wanted, config=_LENIENT).validate_python(value)
        except ValidationError as error:
            reason = error.errors()[0]["msg"].replace("Input should", "it should")
            raise StageLabError(f"{prefix}{name} is {value!r}; {reason}") from error
    return converted
