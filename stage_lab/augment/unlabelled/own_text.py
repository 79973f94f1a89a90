"""The sentences of a user's documents."""

from collections.abc import Iterator
from pathlib import Path

from stage_lab.documents.readers import SUFFIXES, read_file
from stage_lab.documents.sentences.reading import whole_sentences
from stage_lab.documents.walk import documents_in
from stage_lab.errors import StageLabError


def own_text(path: Path) -> Iterator[str]:
    documents = map(read_file, document_files(path))
    return (sentence.phrase for _, sentence in whole_sentences(documents))


def document_files(path: Path) -> list[Path]:
    files = documents_in(path, _refuse) if path.is_dir() else [path]
    if not files:
        raise StageLabError(
            f"{path}: holds no documents; add files that end in {', '.join(SUFFIXES)}"
        )
    return files


def _refuse(error: OSError) -> None:
    raise StageLabError(f"{error.filename}: {error.strerror}; check the folder's permissions")
