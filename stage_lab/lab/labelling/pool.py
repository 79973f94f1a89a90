"""The sentences of a user's files that could be labelled."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from stage_lab.augment.unlabelled.own_text import document_files
from stage_lab.corpus.task_csv import read_sentences
from stage_lab.documents.readers import read_file
from stage_lab.documents.sentences.reading import whole_sentences
from stage_lab.errors import StageLabError
from stage_lab.support.cache import fingerprint
from stage_lab.support.text.words import letters
from stage_lab.types import LINE_BREAK, Sentence

log = logging.getLogger(__name__)


def read_pool(paths: Sequence[Path], skip: Sequence[str] = ()) -> list[Sentence]:
    """Each different sentence, other than the phrases in `skip`.

    Its id comes from its text, so it is the same for all labellers and new in each round.
    """
    seen = set(map(letters, skip))
    pool = []
    for file in (file for path in paths for file in document_files(path)):
        for phrase, topic in _phrases(file):
            tokens = phrase.replace(LINE_BREAK, f" {LINE_BREAK} ").split()
            if not (key := letters(phrase)) or key in seen:
                continue
            seen.add(key)
            id = f"s-{fingerprint(tokens)[:10]}"
            try:
                pool.append(Sentence.from_phrase(id, " ".join(tokens), topic))
            except StageLabError:
                log.warning("%s: left out the overlong sentence %r", file, phrase[:40] + "…")
    if not pool:
        names = ", ".join(map(str, paths))
        raise StageLabError(f"{names}: no new sentences to pick from; give other documents")
    return pool


def _phrases(file: Path) -> Iterator[tuple[str, str]]:
    """With their topics."""
    if file.suffix.lower() in (".csv", ".tsv"):
        yield from ((s.phrase, s.topic or file.stem) for s in read_sentences(file))
        return
    if file.suffix.lower() in (".json", ".jsonl", ".xlsx"):
        raise StageLabError(f"{file}: this is no document; give a text or a CSV of sentences")
    document = read_file(file)
    for notice in document.notices:
        log.warning("%s", notice)
    yield from ((sentence.phrase, file.stem) for _, sentence in whole_sentences([document]))
