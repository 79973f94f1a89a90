"""Errors that the user can mend. Entry points print them as one line, with no traceback."""


class StageLabError(Exception):
    """Bad input or settings. The message names the place, the cause and the remedy."""


class Unavailable(StageLabError):
    """A download, model or back end cannot be had on this machine."""
