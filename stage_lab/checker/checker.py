"""From a document to its findings, with any saved model."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from stage_lab.advice.parsed import Parsed
from stage_lab.advice.settings import Settings
from stage_lab.backends.dependency import sharing_parses
from stage_lab.checker.findings import Finding, make_finding
from stage_lab.checker.long_sentences import predict_in_pieces
from stage_lab.documents.document import Document
from stage_lab.documents.readers import read_file
from stage_lab.documents.sentences.reading import BATCH_TOKENS, PIPELINE, Reading, read_in_batches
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
        self, texts: Sequence[Text], max_statements: int | None
    ) -> list[list[Finding]]:
        found: list[list[Finding]] = [[] for _ in texts]
        for step in self.stream(texts, max_statements):
            for number, finding in step:
                found[number].append(finding)
        return found

    def stream(
        self, texts: Sequence[Text], max_statements: int | None, size: int = BATCH_TOKENS
    ) -> Iterator[list[tuple[int, Finding]]]:
        """The one engine. Each step reads about `size` tokens, and any thread may take it.

        It gives findings in order, each with the index of its text.
        """
        if max_statements is not None and max_statements < 1:
            raise StageLabError(f"max_statements is {max_statements}; give 1 or more")
        batches = read_in_batches((document for document, _ in texts), self._pipeline, size)
        while True:
            # Entered anew for each step, in its thread, so that no text reaches the disk.
            with self._lock, caching_disabled(), sharing_parses():
                if (readings := next(batches, None)) is None:
                    return
                annotations = self._annotate(readings)
            yield [
                (r.number, make_finding(Parsed(r, annotation, texts[r.number][1]), max_statements))
                for r, annotation in zip(readings, annotations, strict=True)
            ]

    def _annotate(self, readings: list[Reading]) -> list[Annotation | None]:
        whole = [r.sentence for r in readings if r.sentence and not r.is_fragment]
        answers = iter(predict_in_pieces(self.predictor, whole))
        return [
            FRAGMENT if r.is_fragment else next(answers) if r.sentence else None for r in readings
        ]
