"""Noticing that something is unpickled, whichever library does it."""

import pickle
import sys
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

_watchers = []


def _audit(event, arguments):
    # Raised by both of Python's unpicklers, however they were imported, for each class or function.
    if event == "pickle.find_class":
        for seen in _watchers:
            seen.append(".".join(arguments))


sys.addaudithook(_audit)


@contextmanager
def watch_unpickling():
    """Yields a list that gets a name for each sign of unpickling in the block."""
    from torch import _weights_only_unpickler

    # A pickle of plain values names no class, and torch has an unpickler of its own.
    entrances = [
        (pickle, "load"),
        (pickle, "loads"),
        (pickle._Unpickler, "load"),
        (_weights_only_unpickler.Unpickler, "load"),
    ]
    seen = []

    def noting(function):
        return lambda *a, **k: seen.append(function.__qualname__) or function(*a, **k)

    with ExitStack() as stack:
        for owner, name in entrances:
            stack.enter_context(patch.object(owner, name, noting(getattr(owner, name))))
        _watchers.append(seen)
        stack.callback(_watchers.pop)
        yield seen
