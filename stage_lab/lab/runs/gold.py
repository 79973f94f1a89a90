"""The labelled sentences that a run was scored on. It keeps them, so its data may change later."""

import gzip
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import TypeAdapter

from stage_lab.corpus.datasets import EXTRA, Dataset
from stage_lab.corpus.protocols import Fold, Protocol
from stage_lab.errors import StageLabError
from stage_lab.files import write_bytes
from stage_lab.lab.runs.naming import standard_protocols
from stage_lab.support.cache import fingerprint
from stage_lab.types import Example

PROTOCOLS = ("dev", "cv", "final")


@dataclass(frozen=True)
class Gold:
    """Scored sentences, and what is known of the training. Seeds of one config share the `key`."""

    title: str
    examples: list[Example] = field(repr=False)
    key: str = ""
    data: str = "files"
    # The standard protocol that scores this split, and what else the run called its own.
    protocol: str = ""
    own_protocol: str = ""
    # True for the corpus or the sample under an unchanged protocol.
    standard: bool = False
    trained_on: str = ""
    training_rows: float = field(default=0, compare=False)
    commonest_count: int = 0
    split_sizes: dict[str, int] = field(default_factory=dict)

    @property
    def official(self) -> bool:
        """Whether published figures apply."""
        return self.standard and self.data == "stage"

    @classmethod
    def of(cls, dataset: Dataset, settings: Mapping[str, Any], folds: Sequence[Fold]) -> "Gold":
        """`settings` are the protocol's."""

        def named(splits: Sequence[str]) -> str:
            return "+".join(str(dataset.own.get(s, s)) for s in splits if s in dataset.hashes)

        protocol = _with_defaults(settings)
        name, score_on, train_on = protocol["name"], protocol["score_on"], protocol["train_on"]
        standards = [_with_defaults(standard_protocols()[name]) for name in PROTOCOLS]
        alike = next((p["name"] for p in standards if p["score_on"] == score_on), name)
        scored, unchanged = [score_on] if score_on else train_on, protocol in standards
        source = dataset.source if unchanged else f"{named(scored)} of {dataset.source}"
        used = {split: dataset.hashes.get(split) for split in (*train_on, EXTRA, *scored)}
        examples = {example for fold in folds for example in fold.scored}
        # The dataset's own rows have the order of their files, and the further columns.
        splits = {s: [e for e in rows if e in examples] for s, rows in dataset.splits.items()}
        counts = Counter(example.annotation.count for example in dataset.splits.get("train", ()))
        in_folds = "" if score_on else f" in {len(folds)} folds"
        return cls(
            f"{alike} on {named(scored) if dataset.name == 'files' else source}",
            [example for rows in splits.values() for example in rows],
            fingerprint(used, protocol),
            dataset.name,
            protocol=alike,
            own_protocol="" if name in PROTOCOLS else name,
            standard=unchanged and not dataset.own,
            trained_on=named([*train_on, EXTRA]) + in_folds,
            training_rows=fmean(len(fold.train) for fold in folds),
            commonest_count=max(counts, key=counts.__getitem__, default=0),
            split_sizes={split: len(rows) for split, rows in splits.items() if rows},
        )

    def save(self, path: Path) -> None:
        text = _STORED.dump_json(self, exclude_defaults=True)
        write_bytes(path, gzip.compress(text, compresslevel=6, mtime=0))

    @staticmethod
    def load(path: Path) -> "Gold":
        try:
            return _STORED.validate_json(gzip.decompress(path.read_bytes()))
        except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise StageLabError(f"its {path.name} is damaged; run it again") from error


_STORED = TypeAdapter(Gold)


def _with_defaults(settings: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in settings.items() if not key.startswith("_")}
    return {"train_on": [], "score_on": Protocol.score_on, "n_folds": Protocol.n_folds} | given
