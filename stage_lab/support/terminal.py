"""What the user sees while a command runs: notices, progress bars and one-line errors."""

import io
import logging
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from operator import length_hint
from pathlib import Path
from typing import Any, NoReturn, TextIO, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.segment import Segment
from rich.text import Text

from stage_lab.errors import DISK_FULL, StageLabError, naming_missing_packages

log = logging.getLogger(__name__)

T = TypeVar("T")

QUIET_SECONDS = 20
_steps: list[threading.Event] = []

# What can steer a terminal, turn a line around, or not be encoded.
_CONTROL = re.compile(
    "(?!\r\n)[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """With its control codes spelled out, as in \\x1b."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


class _QuotingConsole(Console):
    """Messages and tables quote users' text, so it has no markup, and prints only `printable`."""

    def __init__(self, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(printable(text), **options)  # Before its width is measured.

    def render(self, *arguments: Any, **options: Any) -> Iterator[Segment]:
        for segment in super().render(*arguments, **options):
            yield segment if segment.control else segment._replace(text=printable(segment.text))


class _QuotingStream:
    """The same for `print`. rich writes its colours past it, to `rich_proxied_file`."""

    def __init__(self, stream: TextIO) -> None:
        self.rich_proxied_file = stream

    def write(self, text: str) -> int:
        return self.rich_proxied_file.write(printable(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.rich_proxied_file, name)


console = _QuotingConsole()
notices = _QuotingConsole(stderr=True)

QUIET_LIBRARIES = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_VERBOSITY": "error",
    "ORT_DISABLE_TELEMETRY": "1",
    "TRANSFORMERS_VERBOSITY": "error",
    "TOKENIZERS_PARALLELISM": "false",
    # Else a model in the old format, such as OPUS-MT, is downloaded once more in the background.
    "DISABLE_SAFETENSORS_CONVERSION": "1",
}


def quiet_libraries() -> None:
    """Turn off telemetry and chatter. Libraries read these on import, so call this first."""
    for name, value in QUIET_LIBRARIES.items():
        os.environ.setdefault(name, value)


class _NoticeHandler(logging.Handler):
    said: set[str] | None = None

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if self.said is not None and record.name != __name__:  # Signs of life may repeat.
            if message in self.said:
                return
            self.said.add(message)
        if record.levelno >= logging.WARNING:
            notices.print(f"warning: {message}", style="yellow")
        else:
            notices.print(message)


def show_notices(once: bool = False) -> None:
    """With `once`, this process repeats no notice from now on, as the jobs of a sweep would."""
    logger, handler = logging.getLogger("stage_lab"), _NoticeHandler()
    if once:
        handler.said = {text for old in logger.handlers for text in vars(old).get("said", ())}
    logger.setLevel(logging.INFO)
    logger.handlers = [handler]


def progress(items: Iterable[T], description: str, unit: str, total: int = 0) -> Iterator[T]:
    """Iterate with a progress bar where a person is watching, and else as a `long_step`."""
    start, done, taken, total = time.monotonic(), 0, 0.0, total or length_hint(items)
    if notices.is_terminal:
        count = MofNCompleteColumn(separator=" of ")
        columns = description, BarColumn(), count, f"{unit},", TimeRemainingColumn(), "left"
        with Progress(*columns, console=notices, transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total)
        return

    def state() -> str:
        left = taken * (total - done) / max(done, 1)
        estimate = f"{left:.0f} s" if left < 120 else f"{left / 60:.0f} min"
        return f", {done} of {total} {unit}" + (f", about {estimate} left" if done else "")

    with long_step(description, state):
        for item in items:
            yield item
            done, taken = done + 1, time.monotonic() - start


@contextmanager
def long_step(description: str, state: Callable[[], str] = str) -> Iterator[None]:
    """Where the output goes to a log, a line now and then tells that the work goes on."""
    start, finished = time.monotonic(), threading.Event()

    def report() -> None:
        while not finished.wait(QUIET_SECONDS):
            if _steps[-1:] == [finished] and not notices.is_terminal:  # Only the innermost speaks.
                log.info("%s%s (%.0f s so far)", description, state(), time.monotonic() - start)

    _steps.append(finished)
    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        _steps.remove(finished)


def print_error(message: object) -> None:
    notices.print("error: " + " ".join(str(message).split()), style="red")


@contextmanager
def one_line_errors() -> Iterator[None]:
    """The frame of every command: an error that the user can mend exits with status 2."""
    quiet_libraries()
    show_notices()
    try:
        with naming_missing_packages("this command"), _guarding_output():
            yield
    except StageLabError as error:
        _fail(error)
    except KeyboardInterrupt:
        notices.print("Interrupted.")
        sys.exit(130)
    except SystemExit as stop:
        # When a reader such as `head` leaves, rich and typer exit with 1, which means findings.
        if isinstance(stop.__context__, BrokenPipeError):
            _fail(None)
        raise
    except BrokenPipeError:
        _fail(None)
    except Exception as error:
        if not (fault := _fault_of_the_machine(error)):
            raise
        _fail(fault)


@contextmanager
def _guarding_output() -> Iterator[None]:
    """Python would write the last of the output only on its way out, too late for a message."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would give a file or pipe an encoding that lacks characters. So do some terminals.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    stream: Any = _QuotingStream(sys.stdout) if sys.stdout and sys.stdout.isatty() else sys.stdout
    with redirect_stdout(stream):
        try:
            yield
        except SystemExit:
            print(end="", flush=True)
            raise
        print(end="", flush=True)


def _fault_of_the_machine(error: BaseException) -> str | None:
    if isinstance(error, OSError) and (path := error.filename2 or error.filename):
        remedy = "free some space there" if error.errno in DISK_FULL else "check the path"
        return f"{path}: {error.strerror}; {remedy}"
    if isinstance(error, OSError) and not _can_write(sys.stdout, "\n"):
        return f"standard output: {error.strerror}; free some space or send it elsewhere"
    # Libraries wrap a full disk in errors of their own, which name no file.
    cause: BaseException | None = error
    while cause:
        is_full = isinstance(cause, OSError) and cause.errno in DISK_FULL
        if is_full or getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL":
            return f"the disk is full; free some space for {Path.cwd()} and the cache"
        cause = cause.__cause__ or cause.__context__
    return None


def _can_write(stream: TextIO, text: str) -> bool:
    try:
        print(end=text, file=stream, flush=True)
    except OSError:
        return False
    return True


def _fail(message: object) -> NoReturn:
    if message:
        with suppress(OSError):
            print_error(message)
    # Else Python tries what is stuck in a stream once more, complains and exits with 120.
    for stream in (sys.stdout, sys.stderr):
        if not _can_write(stream, ""):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(2)
