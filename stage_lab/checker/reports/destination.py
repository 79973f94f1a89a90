"""Where a report goes, and in which format."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from stage_lab.errors import StageLabError
from stage_lab.files import atomic

Format = Literal["text", "json", "html", "csv", "docx"]

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys(("", ".txt", ".log"), "text"),
    **dict.fromkeys((".json", ".jsonl"), "json"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".csv": "csv",
    ".docx": "docx",
}


def format_of(target: Path | None) -> Format:
    suffix = target.suffix.lower() if target else ""
    if suffix not in _BY_SUFFIX:
        raise StageLabError(
            f"{target}: no report has this ending; use .txt, .json, .html, .csv or .docx"
        )
    return _BY_SUFFIX[suffix]


def is_standard_output(name: str) -> bool:
    """`check . > report.txt` makes the file before the walk, which then finds it."""
    with suppress(OSError, ValueError):
        return os.path.samestat(Path(name).stat(), os.fstat(sys.stdout.fileno()))
    return False


def is_redirected() -> bool:
    """Whether the shell sends standard output to a file."""
    with suppress(OSError, ValueError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


@contextmanager
def opened(target: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that is written whole or not at all."""
    if target is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()  # A full disk must show now, not when Python shuts down.
    else:
        with atomic(target) as draft, draft.open("wb") as file:
            yield file
