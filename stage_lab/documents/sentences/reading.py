"""From documents to their parsed sentences. Every command that reads a document comes here."""

import functools
import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from stage_lab.backends.dependency import parse
from stage_lab.documents.document import Document, Range
from stage_lab.documents.sentences.batches import batches
from stage_lab.documents.sentences.doubts import settled
from stage_lab.documents.sentences.passages import Passage, split_sentences
from stage_lab.errors import StageLabError
from stage_lab.german.fragments import has_verb
from stage_lab.german.parse import Parse
from stage_lab.support.cache import caching_disabled
from stage_lab.types import Sentence

log = logging.getLogger(__name__)

PIPELINE = "de_core_news_md"
BATCH_TOKENS = 2500

Batch = list[tuple[int, Document, Passage]]
"""Each passage with its document and that one's number."""


@dataclass(frozen=True)
class Reading:
    """A passage of the document with this `number`, from 0.

    Past the length limit it has no `sentence`, and its tree no words.
    """

    number: int
    document: Document
    passage: Passage
    sentence: Sentence | None
    tree: Parse

    @property
    def start(self) -> int:
        return self.passage.tokens[0].start

    @property
    def text(self) -> str:
        return self.document.prose[self.start : self.passage.tokens[-1].end]

    def in_source(self, ranges: Iterable[Range]) -> tuple[Range, ...]:
        """Where ranges of `text` stand in the user's own text. Markup parts them."""
        find, at = self.document.source_ranges, self.start
        return tuple(found for start, end in ranges for found in find(at + start, at + end))

    @functools.cached_property
    def is_fragment(self) -> bool:
        """A heading, or words without a verb. Neither counts as a sentence."""
        return self.passage.heading or (self.sentence is not None and not has_verb(self.tree))


def read_in_batches(documents: Iterable[Document]) -> Iterator[list[Reading]]:
    """Every passage in order."""
    return map(read_batch, cut_into_batches(documents))


def cut_into_batches(
    documents: Iterable[Document], pipeline: str = PIPELINE, size: int = BATCH_TOKENS
) -> Iterator[Batch]:
    """Of about `size` tokens of work. Short documents share a batch, and a batch may be empty."""
    for batch in batches(_passages(documents, pipeline, size), lambda p: p[3], size):
        yield [(number, document, passage) for number, document, passage, _ in batch if passage]


def read_batch(batch: Batch, pipeline: str = PIPELINE) -> list[Reading]:
    phrases = [passage.phrase for *_, passage in batch]
    parsed = zip(batch, map(_sentence, phrases), _parse(phrases, pipeline), strict=True)
    return [Reading(*place, sentence, tree) for place, sentence, tree in parsed]


def whole_sentences(documents: Iterable[Document]) -> Iterator[tuple[int, Sentence]]:
    """The sentences that the checker judges, each with the number of its document."""
    for batch in read_in_batches(documents):
        for reading in (reading for reading in batch if not reading.is_fragment):
            if reading.sentence:
                yield reading.number, reading.sentence
            else:
                name, start = reading.document.name or "text", reading.text[:40] + "…"
                log.warning("%s: left out the overlong sentence %r", name, start)


def _passages(
    documents: Iterable[Document], pipeline: str, size: int
) -> Iterator[tuple[int, Document, Passage | None, int]]:
    """With the tokens of work that each stands for. None stands for parses of doubtful ends."""
    parser = functools.partial(_parse, pipeline=pipeline)
    for number, document in enumerate(documents):
        # A passage stays with the line that may complete it.
        drafts = split_sentences(document)
        for chunk in batches(drafts, _length, size, lambda passage: not passage.open_ended):
            for passage in settled(chunk, parser, size):
                yield number, document, passage, _length(passage) if passage else size


def _length(passage: Passage) -> int:
    return len(passage.tokens)


def _sentence(phrase: str) -> Sentence | None:
    with suppress(StageLabError):
        return Sentence.from_phrase(f"“{phrase[:20]}…”", phrase)
    return None


def _parse(phrases: list[str], pipeline: str) -> list[Parse]:
    sentences = list(map(_sentence, phrases))
    with caching_disabled():  # A user's text never reaches the disk.
        trees = iter(parse([sentence for sentence in sentences if sentence], pipeline))
    return [next(trees) if sentence else Parse([]) for sentence in sentences]
