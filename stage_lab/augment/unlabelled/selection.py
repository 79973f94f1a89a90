"""Which unlabelled sentences a student gets."""

import contextlib
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from stage_lab.augment.unlabelled.collections import deplain, klexikon
from stage_lab.augment.unlabelled.everyday import everyday
from stage_lab.augment.unlabelled.own_text import own_text
from stage_lab.corpus import datasets
from stage_lab.documents.sentences.spelling import corpus_spelling
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.support.text.words import is_word, letters
from stage_lab.types import MAX_CHARACTERS, Sentence

SOURCES: dict[str, Callable[[], Iterable[str]]] = {
    "klexikon": klexikon,
    "deplain": deplain,
    "everyday": everyday,
}
MIN_WORDS, SHORT, MAX_WORDS = 2, 12, 40


def load(sources: Sequence[str], keep_out: Iterable[Sentence] = ()) -> list[Sentence]:
    """Each different sentence of the named sources and paths.

    None of them is in `keep_out`, or in any split of the corpus or the sample.
    """
    seen = {letters(sentence.phrase) for sentence in (*keep_out, *_labelled())}
    sentences: list[Sentence] = []
    for source in map(str, sources):
        for text in SOURCES[source]() if source in SOURCES else own_text(_path(source)):
            tokens = tuple(filter(None, map(corpus_spelling, text.split())))
            key = letters(" ".join(tokens))
            fits = sum(map(is_word, tokens)) >= MIN_WORDS and len(tokens) <= MAX_WORDS
            if fits and len(text) <= MAX_CHARACTERS and key not in seen:
                seen.add(key)
                sentences.append(Sentence(str(len(sentences)), tokens, source))
    return sentences


def draw(sentences: Sequence[Sentence], short: int, long: int) -> list[Sentence]:
    """At most so many sentences of up to 12 tokens, and of more, which cost a teacher more.

    The draw ignores the seed and a larger one holds a smaller, so cached answers stay of use.
    """
    shuffled = sorted(sentences, key=lambda sentence: zlib.crc32(sentence.phrase.encode()))
    return [s for s in shuffled if len(s.tokens) <= SHORT][:short] + [
        s for s in shuffled if len(s.tokens) > SHORT
    ][:long]


def _path(source: str) -> Path:
    path = Path(source).expanduser()
    if not path.exists():
        raise StageLabError(
            f"model.unlabelled: no text '{source}'; give a file, a folder or {', '.join(SOURCES)}"
        )
    return path


def _labelled() -> list[Sentence]:
    known = [datasets.sample()]
    # Where the corpus cannot be had, no run can be scored on it.
    with contextlib.suppress(Unavailable):
        known.append(datasets.stage())
    return [e.sentence for dataset in known for split in dataset.splits.values() for e in split]
