"""Bytes to text: by the byte-order mark, else as UTF-8, else in an old Windows encoding."""

import codecs
import io
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from stage_lab.errors import StageLabError

MAX_FILE_BYTES = 50 * 2**20
BLOCK = 2**16
_LEGACY = "windows-1252"
_SAMPLE_LINES = 100
# The library takes these for signs of a wrong encoding. Before a letter, € may be the Mac's Ä.
_USUAL_SIGNS = re.compile(r"\xad|€(?![^\W\d])")


_REFUSALS = {
    "binary": "{name}: not a text file; save it as text or CSV in UTF-8",
    "mac_or_dos": "{name}: in an old Mac or DOS encoding; save it as text or CSV in UTF-8",
    "mixed_encoding": "{name}, line {line}: an old or mixed encoding; type the umlauts and special "
    "characters of that line again, and save the file in UTF-8",
}


class NoKnownText(StageLabError):
    def __init__(self, name: str, reason: str, line: int = 0) -> None:
        super().__init__(_REFUSALS[reason].format(name=name, line=line))
        self.reason, self.line = reason, line


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with open_bytes(path) as file:
        data = file.read(limit + 1)
    check_size(path, len(data), limit)
    return data


def open_bytes(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise StageLabError(f"{path}: {error.strerror}; check the path") from error


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise StageLabError(f"{path}: larger than {limit // 2**20} MB; split it into smaller files")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def decode(data: bytes, name: str) -> str:
    return decoded(data, name)[0]


def decoded(data: bytes, name: str, legacy: str = _LEGACY) -> tuple[str, str]:
    """The text, without a byte-order mark, and its encoding."""
    encoding = encoding_of(io.BytesIO(data), name, legacy)
    return data.decode(encoding).removeprefix("\ufeff"), encoding


def encoding_of(file: BinaryIO, name: str, legacy: str = _LEGACY) -> str:
    """The one encoding in which the whole file is text. It is never held in memory at once."""
    from bs4.dammit import EncodingDetector

    file.seek(0)
    _, marked = EncodingDetector.strip_byte_order_mark(file.read(4).ljust(4))

    def blocks(encoding: str) -> Iterator[str]:
        file.seek(0)
        decoder = codecs.getincrementaldecoder(encoding)()
        while block := file.read(BLOCK):
            if b"\0" in block and marked in (None, "utf-8"):
                raise NoKnownText(name, "binary")
            yield decoder.decode(block)
        yield decoder.decode(b"", final=True)

    line = 1
    try:
        for block in blocks(marked or "utf-8"):
            line += block.count("\n")
        return marked or "utf-8"
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)

    from ftfy import fix_encoding

    # What ftfy would mend is UTF-8 read as `legacy`. It misses some, so the file is refused.
    with suppress(UnicodeDecodeError):
        if not marked and all(fix_encoding(block) == block for block in blocks(legacy)):
            if legacy == _LEGACY and _reads_better_as_mac_or_dos(blocks(legacy)):
                raise NoKnownText(name, "mac_or_dos")
            return legacy
    raise NoKnownText(name, "mixed_encoding", line)


def _reads_better_as_mac_or_dos(blocks: Iterable[str]) -> bool:
    """A tie goes to Windows: the library's own order would break it by chance in a short text."""
    from charset_normalizer import from_bytes

    # Only these lines differ.
    lines = (line for block in blocks for line in block.splitlines() if not line.isascii())
    sample = _USUAL_SIGNS.sub("", "\n".join(itertools.islice(lines, _SAMPLE_LINES))).encode(_LEGACY)

    def oddness(encoding: str) -> float:
        matches = from_bytes(sample, cp_isolation=[encoding], threshold=math.inf)
        return min((match.chaos for match in matches), default=math.inf)

    return min(oddness("mac_roman"), oddness("cp850")) < oddness("cp1252")
