"""Errors that the user can mend. Entry points print them as one line, with no traceback."""

import errno
import importlib.util
from collections.abc import Collection, Iterator
from contextlib import contextmanager

DISK_FULL = frozenset({errno.ENOSPC, errno.EDQUOT, errno.EFBIG})


class StageLabError(Exception):
    """Bad input or settings. The message names the place, the cause and the remedy.

    >>> error = StageLabError("rows.csv, line 3: no sent-id; give the row one")
    """


class Unavailable(StageLabError):
    """A download, model or back end cannot be had on this machine."""


def require_one_of(options: Collection[str], kind: str, name: str) -> None:
    if name not in options:
        raise StageLabError(f"unknown {kind} '{name}'; choose from: {', '.join(options)}")


def require_packages(*names: str) -> None:
    if missing := [name for name in names if importlib.util.find_spec(name) is None]:
        raise Unavailable(f"{missing[0]} is not installed; run: pip install {' '.join(missing)}")


@contextmanager
def naming_missing_packages(subject: str) -> Iterator[None]:
    """The writers' distribution holds all of the lab's code, but not its libraries."""
    try:
        yield
    except ModuleNotFoundError as error:
        from importlib.metadata import distributions

        remedy = "install it"
        if any(distributions(name="stage-lab-writer")):
            remedy = "install the whole lab (`pip install .` in its checkout), not stage-lab-writer"
        raise Unavailable(f"{subject} needs '{error.name}'; {remedy}") from error
