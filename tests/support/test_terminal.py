import io
import queue
import sys

import pytest
from rich.table import Column, Table
from rich.text import Text

from stage_lab.support import terminal

HOSTILE, SPELLED = "a\x1b[2J\x9b\u202e\udcfc", r"a\x1b[2J\x9b\u202e\udcfc"


@pytest.fixture(autouse=True)
def logging_as_it_is(monkeypatch):
    monkeypatch.setattr(terminal, "show_notices", lambda: None)


@pytest.mark.parametrize("shown", [HOSTILE, Text(HOSTILE), Table(Column(Text(HOSTILE), width=40))])
def test_the_console_spells_control_codes_out(shown, capsys):
    terminal.console.print(shown)
    assert SPELLED in capsys.readouterr().out


@pytest.mark.parametrize(("is_terminal", "expected"), [(True, SPELLED), (False, HOSTILE)])
def test_so_does_print_unless_a_program_reads_it(is_terminal, expected, monkeypatch):
    monkeypatch.setattr(sys, "stdout", stream := io.StringIO())
    stream.isatty = lambda: is_terminal
    with terminal.one_line_errors():
        print(HOSTILE, end="\r\n")
        terminal.console.file.write("\x1b[1m")  # As rich writes a style.
    assert stream.getvalue() == f"{expected}\r\n\x1b[1m"


def test_a_long_step_leaves_lines_in_a_log(monkeypatch):
    lines = queue.Queue()
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(terminal.log, "info", lambda text, *values: lines.put(text % values))

    def wait_for(start):
        while not lines.get(timeout=30).startswith(start):
            pass

    with terminal.long_step("Training"):
        for number in terminal.progress(range(2), "Parsing", "sentences"):
            wait_for(f"Parsing, {number} of 2 sentences{', about ' if number else ' ('}")
        wait_for("Training (")
