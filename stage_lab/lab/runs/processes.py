"""Telling whether a run's process still lives, and letting it end in good order."""

import os
import signal
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import psutil


def own_tags() -> dict[str, str]:
    return {"host": socket.gethostname(), "pid": str(os.getpid())}


def has_died(tags: Mapping[str, str]) -> bool:
    """False for a process on another host, which cannot be looked up."""
    if tags.get("host") != socket.gethostname():
        return False
    try:
        return bool(psutil.Process(int(tags.get("pid", 1))).status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


@contextmanager
def sigterm_as_interrupt() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
