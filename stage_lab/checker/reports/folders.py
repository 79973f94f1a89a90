"""From the files and folders that a user names to the documents to check."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from stage_lab.documents.readers import SUFFIXES
from stage_lab.documents.walk import LOCK_FILE, documents_in

STANDARD_INPUT = "-"
# No reader takes these, but a writer should learn that they went unchecked.
_OLD_FORMATS = (".doc", ".rtf")


class Source(NamedTuple):
    """The last `depth` parts of `name` lie within a named folder. A `problem` is a wording key."""

    name: str
    depth: int = 1
    problem: str | None = None
    is_named: bool = False


def is_folder(name: str) -> bool:
    return name != STANDARD_INPUT and os.path.isdir(name)  # noqa: PTH112 (never raises)


def find_sources(names: Sequence[str]) -> list[Source]:
    """Each document once, in the order of `names` and then of the alphabet."""
    sources: dict[Path, Source] = {}
    for name in names:
        if is_folder(name):
            found = list(_walk(name)) or [Source(name, problem="empty_folder")]
        else:
            found = [Source(name, is_named=True)]
        for source in found:
            sources.setdefault(Path(source.name).absolute(), source)
    # A pattern such as *.docx also matches Word's lock files.
    documents = [s for path, s in sources.items() if not path.name.startswith(LOCK_FILE)]
    return documents or list(sources.values())


def labels(sources: Sequence[Source]) -> list[str]:
    """Names without the local path. Only files of the same name keep folders to tell them apart."""
    paths = [Path(os.path.normpath(Path(source.name).absolute())).parts for source in sources]
    depths = [source.depth for source in sources]
    while True:
        ends = [path[-depth:] for path, depth in zip(paths, depths, strict=True)]
        uses = Counter(ends)
        unclear = [i for i, end in enumerate(ends) if uses[end] > 1 and end != paths[i]]
        if not unclear:
            return ["/".join(end) for end in ends]
        for index in unclear:
            depths[index] += 1


def _walk(top: str) -> Iterator[Source]:
    def source(path: Path, problem: str | None = None) -> Source:
        return Source(str(path), len(path.relative_to(top).parts) or 1, problem)

    closed: list[OSError] = []
    yield from map(source, documents_in(Path(top), closed.append, (*SUFFIXES, *_OLD_FORMATS)))
    for error in closed:
        yield source(Path(error.filename), "closed_folder")
