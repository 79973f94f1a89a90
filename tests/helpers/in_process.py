"""Running our two programs without a new interpreter, which spends seconds on imports."""

import io
import json
import logging
import multiprocessing
import os
import socket
import subprocess
import sys
import tempfile
import warnings
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

MODULES = {"train": "stage_lab.__main__", "stage-lab": "stage_lab.cli"}

# Stands in for `python` and `stage-lab` in a script, and has the test's process do the work.
FORWARDER = """#!/bin/sh
exec "{python}" -IS -c '
import json, os, socket, sys
with socket.create_connection(("127.0.0.1", {port})) as test, test.makefile("rw") as line:
    print(json.dumps([sys.argv[1:], os.getcwd(), dict(os.environ)]), file=line, flush=True)
    status, stdout, stderr = json.load(line)
sys.stdout.write(stdout)
sys.stderr.write(stderr)
sys.exit(status)' {name} "$@"
"""


def run(program, arguments, folder, stdin=""):
    """Like `subprocess.run`, except that a crash is raised in the test."""
    line = [program, *map(str, arguments)]
    main = import_module(MODULES[program]).main
    stdout, stderr = _stream(), _stream()
    status = 0
    with (
        _as_in_a_new_process(),
        chdir(folder),
        patch.object(sys, "argv", line),
        patch.object(sys, "stdin", _stream(stdin)),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    return subprocess.CompletedProcess(line, status, _text(stdout), _text(stderr))


def run_script(line, folder):
    """Run a shell script, with its calls of our programs in this process."""
    with (
        tempfile.TemporaryDirectory() as programs,
        tempfile.TemporaryFile("w+") as stdout,
        tempfile.TemporaryFile("w+") as stderr,
        socket.create_server(("127.0.0.1", 0)) as server,
    ):
        for name in ("python", "stage-lab"):
            text = FORWARDER.format(python=sys.executable, port=server.getsockname()[1], name=name)
            Path(programs, name).write_text(text)
            Path(programs, name).chmod(0o700)
        environment = os.environ | {"PATH": programs + os.pathsep + os.environ["PATH"]}
        script = subprocess.Popen(line, cwd=folder, env=environment, stdout=stdout, stderr=stderr)
        server.settimeout(0.05)
        try:
            while script.poll() is None:
                with suppress(TimeoutError):
                    _answer(server.accept()[0])
        finally:
            script.kill()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(line, script.wait(), stdout.read(), stderr.read())


def fork(program, arguments, folder):
    """The running command as a copy of this process, for a test to kill."""
    import_module("stage_lab.lab.runs.run")
    context = multiprocessing.get_context("fork")
    process = context.Process(target=lambda: sys.exit(run(program, arguments, folder).returncode))
    process.start()
    return process


def _answer(connection):
    with connection, connection.makefile("rw") as line:
        (program, *arguments), folder, environment = json.loads(line.readline())
        if program == "python":
            assert arguments[:2] == ["-m", "stage_lab"], arguments
            program, arguments = "train", arguments[2:]
        with patch.dict(os.environ, environment, clear=True):
            result = run(program, arguments, folder)
        json.dump([result.returncode, result.stdout, result.stderr], line)


@contextmanager
def _as_in_a_new_process():
    """Warnings and stray log records reach stderr, and the command's settings end with it."""
    logger = logging.getLogger("stage_lab")
    level = logger.level
    with (
        patch.dict(os.environ),
        patch.object(logger, "handlers", []),
        patch.object(logging.root, "handlers", []),
        patch.object(sys, "excepthook", sys.excepthook),
        warnings.catch_warnings(action="default"),
    ):
        for hidden in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", hidden)
        warnings.showwarning = lambda *w: sys.stderr.write(warnings.formatwarning(*w[:4]))
        try:
            yield
        finally:
            logger.setLevel(level)


class _Stream(io.TextIOWrapper):
    def close(self):
        """Stays open for a library that keeps the stream it found when it was imported."""


def _stream(text=""):
    return _Stream(io.BytesIO(text.encode()), "utf-8", write_through=True)


def _text(stream):
    return stream.buffer.getvalue().decode()
