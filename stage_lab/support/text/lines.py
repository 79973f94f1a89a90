"""The lines of a text file that may be too large to hold in memory."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from stage_lab.errors import StageLabError
from stage_lab.support.text.encoding import BLOCK, check_size, encoding_of, open_bytes

MAX_FILE_BYTES = 300 * 2**20  # A million rows with all the columns of the corpus.
MAX_LINE_CHARACTERS = 100_000


def read_lines(path: Path) -> Iterator[str]:
    """Each with its line end."""
    with ExitStack() as stack:
        file = stack.enter_context(open_bytes(path))
        if not path.is_file():  # A pipe cannot go back to its start.
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            while file.tell() <= MAX_FILE_BYTES and (block := pipe.read(BLOCK)):
                file.write(block)
        check_size(path, file.seek(0, io.SEEK_END), MAX_FILE_BYTES)
        encoding = encoding_of(file, str(path))
        file.seek(0)
        text = io.TextIOWrapper(file, encoding, newline="")
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise StageLabError(
                    f"{path}, line {number}: longer than {MAX_LINE_CHARACTERS} characters; "
                    "give each sentence its own line"
                )
            yield line.removeprefix("\ufeff")
