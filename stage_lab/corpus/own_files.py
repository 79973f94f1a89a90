"""A split that is made of the user's own files."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pooch

from stage_lab.corpus.table import MissingColumn
from stage_lab.corpus.task_csv import COLUMNS, OFFSETS, PHRASE, read_examples
from stage_lab.errors import StageLabError, require_one_of
from stage_lab.support.cache import fingerprint
from stage_lab.types import Example

log = logging.getLogger(__name__)

Files = str | list[str] | None
OwnNames = Mapping[str, str | None] | None
"""What the user's files call each of the task's columns."""


@dataclass(frozen=True)
class OwnSplit:
    name: str
    paths: tuple[Path, ...]
    own_names: Mapping[str, str] = field(hash=False)

    @classmethod
    def of(cls, name: str, files: Files, columns: OwnNames = None) -> "OwnSplit":
        given = files if isinstance(files, list) else [files]
        own_names = {column: str(own) for column, own in (columns or {}).items() if own is not None}
        for column in own_names:
            require_one_of(COLUMNS, "column in data.columns:", column)
        return cls(name, tuple(Path(str(file)).expanduser() for file in given if file), own_names)

    def __str__(self) -> str:
        return "+".join(map(str, self.paths))

    def sha256(self) -> str:
        """That of the file, or one over all that decides the rows."""
        hashes = [pooch.file_hash(str(path)) for path in self.paths]
        is_plain = len(hashes) == 1 and not self.own_names
        return hashes[0] if is_plain else fingerprint(hashes, dict(self.own_names))

    def read(self) -> list[tuple[Path, Example]]:
        """The rows that have statements. One with no id is `train-LINE`, or `train2-LINE`."""
        rows = []
        for number, path in enumerate(self.paths, 1):
            prefix = f"{self.name}{number if number > 1 else ''}-"
            try:
                examples = read_examples(path, self.own_names, prefix)
            except MissingColumn as error:
                hint = f"give your name for it with data.columns.{error.column or PHRASE}=NAME"
                raise StageLabError(f"{error}, or {hint}") from error
            rows += [(path, example) for example in examples if example.annotation.count > 0]
        return rows


def read_splits(*splits: OwnSplit) -> dict[str, list[Example]]:
    """Checks that no id is used twice, and warns of spans that will not be learned."""
    first_seen: dict[str, Path] = {}
    examples = {}
    for split in splits:
        rows = split.read()
        for path, example in rows:
            if (id := example.sentence.id) in first_seen:
                raise StageLabError(
                    f"{path}: sent-id {id} is also in {first_seen[id]}; "
                    "give each sentence its own id, or none"
                )
            first_seen[id] = path
        for path in split.paths:
            _check_spans(path, [example for source, example in rows if source == path])
        examples[split.name] = [example for _, example in rows]
    return examples


def _check_spans(path: Path, examples: list[Example]) -> None:
    if odd := [example.sentence.id for example in examples if example.has_odd_spans]:
        log.warning(
            "%s: the spans of %d rows (first: id %s) do not fit their sentence or count; "
            "correct them, or name their column %s if they count characters",
            *(path, len(odd), odd[0], OFFSETS),
        )
    if not any(example.annotation.spans for example in examples):
        log.info("%s has counts, but no spans.", path)
