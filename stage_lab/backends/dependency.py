"""Dependency parses, aligned to the corpus tokens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from stage_lab.backends.spacy_pipelines import load_pipeline, pipeline_version
from stage_lab.german.parse import Parse, Word
from stage_lab.support.cache import ResultCache
from stage_lab.support.text.words import PlainText
from stage_lab.types import Sentence

BATCH_SIZE = 2560
"""Ten of spaCy's own, and more than the checker gives at once, which has its own progress bar."""

_shared: ContextVar[dict[tuple[str, Sentence], Parse] | None] = ContextVar("parses", default=None)


@contextmanager
def sharing_parses() -> Iterator[None]:
    """Keep parses in memory for this block, so that none is made twice while the cache is off."""
    known = _shared.get()
    token = _shared.set({} if known is None else known)
    try:
        yield
    finally:
        _shared.reset(token)


def parse(sentences: Sequence[Sentence], pipeline: str) -> list[Parse]:
    known = _shared.get()
    if known is None:
        return _parse(sentences, pipeline)
    if new := [sentence for sentence in sentences if (pipeline, sentence) not in known]:
        known.update(zip([(pipeline, s) for s in new], _parse(new, pipeline), strict=True))
    return [known[pipeline, sentence] for sentence in sentences]


def _parse(sentences: Sequence[Sentence], pipeline: str) -> list[Parse]:
    def compute(texts: list[str]) -> list[list[list[object]]]:
        return [
            [[t.idx, t.text, t.lemma_, t.pos_, t.tag_, str(t.morph), t.dep_, t.head.i] for t in doc]
            for doc in load_pipeline(pipeline).pipe(texts)
        ]

    plain = [PlainText.of(sentence) for sentence in sentences]
    cache = ResultCache("dependency", pipeline_version(pipeline))
    parsed = cache.map([text.text for text in plain], compute, BATCH_SIZE)
    return [
        Parse([Word(i, text.token_at(start), *fields) for i, (start, *fields) in enumerate(rows)])
        for text, rows in zip(plain, parsed, strict=True)
    ]
