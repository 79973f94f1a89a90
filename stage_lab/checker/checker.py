"""From a document to its findings, with any saved model."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.settings import Settings
from stage_lab.backends.dependency import sharing_parses
from stage_lab.backends.spacy_pipelines import load_pipeline
from stage_lab.checker.cores import spread
from stage_lab.checker.findings import Finding, make_finding
from stage_lab.checker.long_sentences import predict_in_pieces
from stage_lab.documents.document import Document
from stage_lab.documents.readers import read_file
from stage_lab.documents.sentences.reading import (
    BATCH_TOKENS,
    PIPELINE,
    Batch,
    Reading,
    cut_into_batches,
    read_batch,
)
from stage_lab.errors import StageLabError
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.saved.loading import BUNDLED_MODEL, load_model
from stage_lab.support.cache import caching_disabled
from stage_lab.types import Annotation

NO_SETTINGS = Settings()
FRAGMENT = Annotation(0, ())
Text = tuple[Document, Settings]


class Checker:
    """A fitted `predictor`, ready for writers' text. Threads may share it.

    A sentence is flagged if it holds more than `max_statements`, by default the settings' or 1.

    >>> [f.flagged for f in Checker.load().analyze("Anna liest.", max_statements=1)]
    [False]
    """

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        # The model's own pipeline, if it has one, can also tell the fragments.
        self._pipeline = getattr(predictor, "pipeline", None) or PIPELINE
        self._lock = threading.Lock()

    @classmethod
    def load(cls, model: str | Path | None = None, trust: bool = False) -> "Checker":
        with caching_disabled():  # A back end may open its cache while it loads.
            return cls(load_model(model or BUNDLED_MODEL, trust))

    def analyze(
        self, text: str, max_statements: int | None = None, settings: Settings | None = None
    ) -> list[Finding]:
        """A finding for each sentence of a plain text, flagged or not."""
        return self.analyze_many([text], max_statements, settings)[0]

    def analyze_file(
        self, path: str | Path, max_statements: int | None = None, settings: Settings | None = None
    ) -> list[Finding]:
        """The same for a file. Without `settings`, the nearest `stage-lab.toml` applies."""
        text = read_file(Path(path)), settings or Settings.beside(path)
        return self.analyze_documents([text], max_statements)[0]

    def analyze_many(
        self,
        texts: Iterable[str],
        max_statements: int | None = None,
        settings: Settings | None = None,
    ) -> list[list[Finding]]:
        """`analyze` for each text. The model sees their sentences in shared batches."""
        documents = [(Document.plain(text), settings or NO_SETTINGS) for text in texts]
        return self.analyze_documents(documents, max_statements)

    def analyze_documents(
        self, texts: Sequence[Text], max_statements: int | None, cores: int = 1
    ) -> list[list[Finding]]:
        """Further `cores` get copies of this process, so the model must run on one thread."""
        with self._lock:
            batches = list(self._batches(texts, max_statements, BATCH_TOKENS))
            if batches:
                load_pipeline(self._pipeline)  # Once, and not in each copy.
        found: list[list[Finding]] = [[] for _ in texts]
        for step in spread(lambda b: self._check(b, texts, max_statements), batches, cores):
            for number, finding in step:
                found[number].append(finding)
        return found

    def stream(
        self, texts: Sequence[Text], max_statements: int | None, size: int = BATCH_TOKENS
    ) -> Iterator[list[tuple[int, Finding]]]:
        """The same in steps. Each reads about `size` tokens, and any thread may take it."""
        batches = self._batches(texts, max_statements, size)
        while True:
            with self._lock:
                if (batch := next(batches, None)) is None:
                    return
            yield self._check(batch, texts, max_statements)

    def _batches(self, texts: Sequence[Text], limit: int | None, size: int) -> Iterator[Batch]:
        if limit is not None and limit < 1:
            raise StageLabError(f"max_statements is {limit}; give 1 or more")
        return cut_into_batches((document for document, _ in texts), self._pipeline, size)

    def _check(
        self, batch: Batch, texts: Sequence[Text], max_statements: int | None
    ) -> list[tuple[int, Finding]]:
        """The one engine. It gives findings in order, each with the index of its text."""
        # Entered anew for each batch, in its thread, so that no text reaches the disk.
        with self._lock, caching_disabled(), sharing_parses():
            readings = read_batch(batch, self._pipeline)
            annotations = self._annotate(readings)
        return [
            (r.number, make_finding(Parsed(r, annotation, texts[r.number][1]), max_statements))
            for r, annotation in zip(readings, annotations, strict=True)
        ]

    def _annotate(self, readings: list[Reading]) -> list[Annotation | None]:
        whole = [r.sentence for r in readings if r.sentence and not r.is_fragment]
        answers = iter(predict_in_pieces(self.predictor, whole))
        return [
            FRAGMENT if r.is_fragment else next(answers) if r.sentence else None for r in readings
        ]
