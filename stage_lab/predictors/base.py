"""The interface of every predictor, and its saved form."""

import dataclasses
import functools
import inspect
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar, cast

from stage_lab.errors import StageLabError, naming_missing_packages
from stage_lab.files import atomic, read_json, write_json
from stage_lab.monitor import SILENT, Monitor
from stage_lab.predictors import training_record
from stage_lab.predictors.trust import named_class, opening
from stage_lab.types import Annotation, Example, Sentence

MANIFEST = "manifest.json"
FORMAT_VERSION = 3
STREAM_CHUNK = 4096
SAVED_MODELS = {"saved_models": True}
"""Field metadata of a setting that names saved models. A run turns run ids there into folders."""


Fit = TypeVar("Fit", bound=Callable[..., Any])


def _recording_rows(fit: Fit) -> Fit:
    """Every `fit` notes its rows, whoever wrote it and whoever calls it, for `save` to write."""

    @functools.wraps(fit)
    def recording_fit(self: "Predictor", *arguments: Any, **named: Any) -> Any:
        if not arguments:
            first = list(inspect.signature(fit).parameters)[1]
            arguments = (named.pop(first, ()),)
        examples = list(arguments[0]) if isinstance(arguments[0], Iterator) else arguments[0]
        fitted = fit(self, examples, *arguments[1:], **named)
        _set_record(self, training_record.hashes(examples).union(*_inherited_rows(self)))
        return fitted

    recording_fit.records_rows = True  # type: ignore[attr-defined]
    return cast(Fit, recording_fit)


@dataclasses.dataclass
class Predictor(ABC):
    """Subclasses are dataclasses whose fields are their settings, all plain JSON values.

    What `fit` learns goes in attributes that end in an underscore.

    >>> class AlwaysOne(Predictor):
    ...     def predict(self, sentences):
    ...         return [Annotation(1, ()) for _ in sentences]
    """

    needs_trust: ClassVar[bool] = False
    """Whether its settings can make it run other code, or send text to another machine."""
    kept_out_: ClassVar[Sequence[Sentence]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not hasattr(cls.fit, "records_rows"):
            cls.fit = _recording_rows(cls.fit)  # type: ignore[method-assign]

    @_recording_rows
    def fit(self, examples: Sequence[Example], monitor: Monitor = SILENT) -> Self:
        """Learn from scratch, forgetting any earlier fit."""
        return self

    def keep_out(self, sentences: Sequence[Sentence]) -> None:
        """Before `fit`: what may be scored. One that reads text of its own must skip these."""
        vars(self)["kept_out_"] = sentences

    @abstractmethod
    def predict(self, sentences: Sequence[Sentence]) -> list[Annotation]:
        """One annotation per sentence, whatever else is in the batch."""

    def diagnose(self, scored: Sequence[Example], monitor: Monitor) -> None:  # noqa: B027
        """Report extra figures about the scored rows. Runs after they were predicted."""

    def save_state(self, folder: Path) -> None:  # noqa: B027
        """Write what `fit` learned, without pickle."""

    def load_state(self, folder: Path) -> None:  # noqa: B027
        """Read what `save_state` wrote."""

    def predict_stream(self, sentences: Iterable[Sentence]) -> Iterator[tuple[str, Annotation]]:
        """Ids and predictions for input of any length, a chunk at a time."""
        remaining = iter(sentences)
        while chunk := list(itertools.islice(remaining, STREAM_CHUNK)):
            yield from zip((sentence.id for sentence in chunk), self.predict(chunk), strict=True)

    @property
    def is_ready(self) -> bool:
        """Whether it was fitted or loaded, or has nothing to learn."""
        return "_trained_on" in vars(self) or type(self).fit is Predictor.fit

    def unseen(self, examples: Sequence[Example]) -> list[Example]:
        """The examples that it is known not to have learned from."""
        record = set(_record_of(self))
        if training_record.UNKNOWN in record:
            return []
        return [e for e in examples if not training_record.holds(record, e.sentence)]

    def settings(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def save(self, folder: str | Path) -> None:
        folder = Path(folder)
        if folder.is_dir() and any(folder.iterdir()) and not (folder / MANIFEST).is_file():
            raise StageLabError(f"{folder}: holds other files; save the model to a new folder")
        manifest = {
            "format_version": FORMAT_VERSION,
            "class": f"{type(self).__module__}.{type(self).__qualname__}",
            "settings": self.settings(),
        }
        with atomic(folder) as draft:
            draft.mkdir()
            self.save_state(draft)
            training_record.write(draft, _record_of(self))
            write_json(draft / MANIFEST, manifest)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Open a saved model of this class or any subclass."""
        folder = Path(folder)
        if not (folder / MANIFEST).is_file():
            raise StageLabError(f"{folder}: no {MANIFEST}; give the model/ folder of a run")
        try:
            manifest = read_json(folder / MANIFEST)
            if manifest["format_version"] > FORMAT_VERSION:
                raise StageLabError(f"{folder}: saved by a newer stage_lab; upgrade to open it")
            with naming_missing_packages(f"{folder}: the model"), opening(folder):
                kind = named_class(manifest["class"], folder)
                if not issubclass(kind, cls):
                    raise StageLabError(
                        f"{folder}: {kind.__name__} is no {cls.__name__}; give another model"
                    )
                predictor: Self = kind(**manifest["settings"])
                predictor.load_state(folder)
                _set_record(predictor, training_record.read(folder))
        except StageLabError:
            raise
        except Exception as error:  # Each weight format has its own errors for a damaged file.
            raise StageLabError(
                f"{folder}: the model is damaged ({error!r:.160}); copy or train it again"
            ) from error
        return predictor


def _inherited_rows(predictor: Predictor) -> Iterator[Iterable[str]]:
    """The rows of the saved models that its settings name, and of the models that it holds."""
    saved = {f.name for f in dataclasses.fields(predictor) if f.metadata == SAVED_MODELS}
    for name, value in vars(predictor).items():
        for part in value if isinstance(value, list | tuple) else [value]:
            if isinstance(part, Predictor):
                yield vars(part).get("_trained_on", ())
            elif name in saved and part:
                yield training_record.read(Path(part))


def _record_of(predictor: Predictor) -> list[str]:
    # A model that was never fitted may have got its weights from anywhere, unless it has none.
    unrecorded = [] if predictor.is_ready else [training_record.UNKNOWN]
    return vars(predictor).get("_trained_on", unrecorded)


def _set_record(predictor: Predictor, record: Iterable[str]) -> None:
    vars(predictor)["_trained_on"] = sorted(record)
