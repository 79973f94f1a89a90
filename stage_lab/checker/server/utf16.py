"""Offsets as browsers and LanguageTool count them: an emoji takes two."""

import bisect
import re
from collections.abc import Callable

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def utf16_offsets(text: str) -> Callable[[int], int]:
    """Turns an offset in code points into one in UTF-16 units.

    >>> utf16_offsets("😀 Anna")(2)
    3
    """
    wide = [match.start() for match in _TWO_UNITS.finditer(text)]
    return lambda offset: offset + bisect.bisect_left(wide, offset)


def code_points(text: str) -> Callable[[int], int]:
    """The way back.

    >>> code_points("😀 Anna")(3)
    2
    """
    wide = [match.start() + count for count, match in enumerate(_TWO_UNITS.finditer(text))]
    return lambda units: min(units - bisect.bisect_left(wide, units), len(text))
