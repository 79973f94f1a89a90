"""Writing files and folders whole or not at all."""

import errno
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from stage_lab.errors import DISK_FULL
from stage_lab.support.scratch import PREFIX, scratch_folder

# /dev/stdout and its kin may lead to a plain file, which the shell has opened for us.
_DESCRIPTOR_FOLDERS = {Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")}
# safetensors and tokenizers give the number of an error only in their message.
_ERROR_NUMBER = re.compile(r"\(os error (\d+)\)")
last_look: ContextVar[Callable[[Path, Path], None]] = ContextVar("last_look")
"""Sees each place and its finished draft, just before the one replaces the other."""


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path to create as a file or folder. It replaces `target` if the block succeeds.

    `target` keeps its permissions. A pipe or a device stays, and is sent the finished file.
    """
    with _naming(target):
        if is_stream(target):
            with scratch_folder(Path(tempfile.gettempdir())) as scratch:
                yield (draft := scratch / target.name)
                with draft.open("rb") as source, target.open("ab") as stream:
                    shutil.copyfileobj(source, stream)
            return
        place = Path(os.path.realpath(target))
        place.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(place.parent) as scratch:
            yield (draft := scratch / place.name)
            if look := last_look.get(None):
                look(place, draft)
            _copy_permissions(place, draft)
            _replace(place, draft)


def is_stream(path: Path) -> bool:
    is_special = path.is_fifo() or path.is_char_device() or path.is_socket()
    return is_special or (path.parent in _DESCRIPTOR_FOLDERS and path.is_file())


@contextmanager
def _naming(target: Path) -> Iterator[None]:
    """A failed write names no file, or the draft. The user knows only `target`."""
    try:
        yield
    except OSError as error:
        is_ours = PREFIX in str(error.filename) or (error.errno in DISK_FULL and not error.filename)
        if not is_ours:
            raise
        raise OSError(error.errno, error.strerror, str(target)) from error
    except Exception as error:
        found = _ERROR_NUMBER.search(str(error))
        if not found or (number := int(found[1])) not in DISK_FULL:
            raise
        raise OSError(number, os.strerror(number), str(target)) from error


def _copy_permissions(old: Path, new: Path) -> None:
    # There may be no old one, and not every user or file system can set all of these.
    with suppress(OSError):
        status = old.stat()
        if old.is_dir() == new.is_dir():
            shutil.copymode(old, new)
            if hasattr(os, "chown"):
                os.chown(new, -1, status.st_gid)
                os.chown(new, status.st_uid, -1)


def _replace(target: Path, draft: Path) -> None:
    """A folder first moves the old one aside, again if a parallel job has just put its own."""
    while True:
        try:
            draft.replace(target)
            return
        except OSError as error:
            if not draft.is_dir() or not (error.errno == errno.ENOTEMPTY or target.is_dir()):
                raise
        with suppress(FileNotFoundError):
            target.rename(Path(tempfile.mkdtemp(dir=draft.parent), "old"))


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as draft:
        draft.write_bytes(content)


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
