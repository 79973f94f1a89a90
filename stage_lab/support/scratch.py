"""Temporary folders that do not pile up when their process is killed."""

import os
import shutil
import signal
import socket
import tempfile
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".partial-"
# A cluster's file system may not show one machine the locks of another, so there only age tells.
_PREFIX_HERE = f"{PREFIX}{zlib.crc32(socket.gethostname().encode()):08x}-"
_ABANDONED_SECONDS = 7 * 24 * 3600
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder under `parent`. What `kill -9` leaves, the next one there clears away."""
    from filelock import FileLock

    _clear_abandoned(parent)
    folder = Path(tempfile.mkdtemp(dir=parent, prefix=_PREFIX_HERE))
    try:
        with _removing_when_stopped(folder), FileLock(folder / "lock"):
            # Made under the lock, so `work` beside a free lock means that its owner is gone.
            (folder / "work").mkdir()
            yield folder / "work"
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _clear_abandoned(parent: Path) -> None:
    from filelock import FileLock

    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # Still locked, just finished, or another user's.
            if folder.name.startswith(_PREFIX_HERE) and (folder / "work").is_dir():
                with FileLock(folder / "lock", timeout=0):
                    pass
            elif time.time() - folder.stat().st_mtime < _ABANDONED_SECONDS:
                continue
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _removing_when_stopped(folder: Path) -> Iterator[None]:
    """These signals end Python without its `finally` blocks, unless the program handles them."""
    owner = os.getpid()

    def stop(number: int, _: object) -> None:
        if os.getpid() == owner:  # A forked worker inherits the handler.
            shutil.rmtree(folder, ignore_errors=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [n for n in _STOP_SIGNALS if is_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
