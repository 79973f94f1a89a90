"""Which unlabelled sentences a model gets."""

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


def load(
    sources: Sequence[str], keep_out: Iterable[Sentence] = (), setting: str = "model.unlabelled"
) -> list[Sentence]:
    """Each different sentence of the named sources and paths.

    None of them is in `keep_out`, or in any split of the corpus or the sample.
    """
    seen = {letters(sentence.phrase) for sentence in (*keep_out, *_labelled())}
    sentences: list[Sentence] = []
    for source in map(str, sources):
        for text in SOURCES[source]() if source in SOURCES else own_text(_path(source, setting)):
            tokens = tuple(filter(None, map(corpus_spelling, text.split())))
            key = letters(" ".join(tokens))
            fits = sum(map(is_word, tokens)) >= MIN_WORDS and len(tokens) <= MAX_WORDS
            if fits and len(text) <= MAX_CHARACTERS and key not in seen:
                seen.add(key)
                sentences.append(Sentence(str(len(sentences)), tokens, source))
    return sentences


def shuffled(sentences: Sequence[Sentence]) -> list[Sentence]:
    """It ignores the seed, so a larger draw holds a smaller, and cached results stay of use."""
    return sorted(sentences, key=lambda sentence: zlib.crc32(sentence.phrase.encode()))


def draw(sentences: Sequence[Sentence], short: int, long: int) -> list[Sentence]:
    """At most so many sentences of up to 12 tokens, and of more, which cost a teacher more."""
    ordered = shuffled(sentences)
    return [s for s in ordered if len(s.tokens) <= SHORT][:short] + [
        s for s in ordered if len(s.tokens) > SHORT
    ][:long]


def _path(source: str, setting: str) -> Path:
    path = Path(source).expanduser()
    if not path.exists():
        raise StageLabError(
            f"{setting}: no text '{source}'; give a file, a folder or {', '.join(SOURCES)}"
        )
    return path


def _labelled() -> list[Sentence]:
    known = [datasets.sample()]
    # Where the corpus cannot be had, no run can be scored on it.
    with contextlib.suppress(Unavailable):
        known.append(datasets.stage())
    return [e.sentence for dataset in known for split in dataset.splits.values() for e in split]
