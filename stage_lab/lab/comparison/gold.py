"""Finding the labelled sentences that a set of predictions answers."""

import ast
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from omegaconf import OmegaConf

from stage_lab.corpus import datasets
from stage_lab.corpus.datasets import EXTRA, Dataset
from stage_lab.corpus.own_files import OwnSplit
from stage_lab.corpus.protocols import Fold, Protocol
from stage_lab.corpus.task_csv import read_examples
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.lab.runs.config import CONFIG_FOLDER, build
from stage_lab.support.cache import fingerprint
from stage_lab.types import Example

PROTOCOLS = ("dev", "cv", "final")
SPLITS = ("train", "test", "eval")


@dataclass(frozen=True)
class Gold:
    """Scored sentences, and what was trained on. Only runs of equal golds can be seeds."""

    key: str
    data: str = field(compare=False)
    # The standard protocol that scores this split, whatever the run called its own.
    protocol: str = field(compare=False)
    title: str = field(compare=False)
    examples: list[Example] = field(compare=False, repr=False)
    train: list[Example] = field(compare=False, repr=False)
    # True for the corpus under an unchanged protocol, where published figures apply.
    official: bool = field(compare=False, default=False)
    # True for the corpus or the sample under an unchanged protocol.
    standard: bool = field(compare=False, default=False)
    own_protocol: str = field(compare=False, default="")
    # The two halves of the title, for a table of runs that were trained differently.
    scored_on: str = field(compare=False, default="")
    trained_on: str = field(compare=False, default="")
    # Gives no fold where the training rows are unknown.
    folds: Callable[[], list[Fold]] = field(compare=False, default=list, repr=False)

    @property
    def scored(self) -> list[Example]:
        return [example for example in self.examples if example.annotation.count > 0]

    @property
    def ids(self) -> set[str]:
        return {example.sentence.id for example in self.examples}


class GoldFinder:
    """Reads each dataset once."""

    def __init__(self) -> None:
        self._dataset = functools.cache(_read_dataset)
        self._own_rows = functools.cache(_read_unchanged)
        self._golds: dict[str, Gold] = {}

    def of_file(self, path: Path) -> Gold:
        if (key := str(path.resolve())) not in self._golds:
            name, examples = str(path), read_examples(path)
            self._golds[key] = Gold(key, "files", "", name, examples, [], scored_on=name)
        return self._golds[key]

    def of_run(self, tags: Mapping[str, str], params: Mapping[str, str]) -> Gold:
        """Only the scored files must still be as the run saw them."""
        protocol = Protocol(
            params["protocol.name"],
            ast.literal_eval(params["protocol.train_on"]),
            None if (split := params.get("protocol.score_on", "None")) == "None" else split,
            int(params.get("protocol.n_folds", Protocol.n_folds)),
        )
        hashes = {k.removeprefix("sha256."): v for k, v in tags.items() if k.startswith("sha256.")}
        if tags["data"] == "files":
            own = [_own_split(split, params) for split in SPLITS if split in hashes]
            paths = {split.name: str(split) for split in own}
            found = {split.name: self._own_rows(split, hashes[split.name]) for split in own}
            intact = {split: rows for split, rows in found.items() if rows is not None}
            dataset = Dataset("files", ", ".join(paths.values()), intact, hashes)
        else:
            paths, now = {}, self._dataset(tags["data"])
            intact = {s: rows for s, rows in now.splits.items() if now.hashes[s] == hashes.get(s)}
            dataset = replace(now, splits=intact, hashes=hashes)
        for split in _scored_splits(protocol):
            if split in hashes and split not in intact:
                name = paths.get(split, dataset.description)
                raise StageLabError(f"its data ({name}) has changed since, or moved; run it again")
        extra = str(_own_split(EXTRA, params)) if EXTRA in hashes else ""
        return self._gold(dataset, protocol, paths, extra)

    def of_ids(self, ids: Set[str], name: str) -> Gold:
        """The protocol of the sample or the corpus that scores exactly these sentences."""
        hint = ""
        try:
            for gold in self._standard_golds():
                if (wanted := gold.ids) == ids:
                    return gold
                if len(wanted & ids) > len(wanted | ids) / 2:
                    hint = (
                        f" ({len(wanted - ids)} missing and {len(ids - wanted)} extra "
                        f"for data={gold.data} protocol={gold.protocol})"
                    )
        except Unavailable as error:
            raise Unavailable(f"{name}: needs the corpus or --gold FILE; {error}") from error
        raise StageLabError(
            f"{name}: its ids match no split of the corpus or the sample{hint}; "
            "correct them or add --gold FILE"
        )

    def _standard_golds(self) -> Iterator[Gold]:
        for data in ("sample", "stage"):
            for protocol in _standard_protocols():
                yield self._gold(self._dataset(data), protocol, {})

    def _gold(
        self, dataset: Dataset, protocol: Protocol, paths: Mapping[str, str], extra: str = ""
    ) -> Gold:
        def names(splits: Sequence[str]) -> str:
            return "+".join(paths.get(split, split) for split in splits if split in dataset.hashes)

        scored = _scored_splits(protocol)
        used = {split: dataset.hashes.get(split) for split in (*protocol.train_on, EXTRA, *scored)}
        key = fingerprint(used, asdict(protocol))
        if key not in self._golds:
            unchanged = protocol in _standard_protocols()
            changes = ", ".join(f"{k}={v}" for k, v in asdict(protocol).items() if k != "name")
            alike = (p for p in _standard_protocols() if p.score_on == protocol.score_on)
            name = next(alike, protocol).name
            folds = "" if protocol.score_on else f" in {protocol.n_folds} folds"
            source = names(scored) if paths else f"{names(scored)} of {dataset.description}"
            title = f"{name if unchanged else f'{name} ({changes})'} on {dataset.description}"
            is_whole = all(split in dataset.splits for split in used if used[split])
            self._golds[key] = Gold(
                key,
                dataset.name,
                name,
                f"{title}, also trained on {extra}" if extra else title,
                [example for split in scored for example in dataset.splits.get(split, [])],
                dataset.splits.get("train", []),
                official=unchanged and dataset.name == "stage" and not extra,
                standard=unchanged and not paths and not extra,
                own_protocol="" if protocol.name in PROTOCOLS else protocol.name,
                scored_on=title if unchanged and not paths else f"{name} on {source}",
                trained_on=names(protocol.train_on) + (extra and f"+{extra}") + folds,
                folds=functools.cache(lambda: protocol.folds(dataset)) if is_whole else list,
            )
        return self._golds[key]


def _scored_splits(protocol: Protocol) -> Sequence[str]:
    return [protocol.score_on] if protocol.score_on else protocol.train_on


def _read_dataset(name: str) -> Dataset:
    if name not in ("stage", "sample"):
        raise StageLabError(f"its data '{name}' is unknown; give its prediction.csv with --gold")
    return datasets.stage() if name == "stage" else datasets.sample()


def _own_split(name: str, params: Mapping[str, str]) -> OwnSplit:
    files = params[f"data.{name}"]
    columns = {
        key.removeprefix("data.columns."): value
        for key, value in params.items()
        if key.startswith("data.columns.") and value != "None"
    }
    is_list = files.startswith("[") and files.endswith("]")
    return OwnSplit.of(name, ast.literal_eval(files) if is_list else files, columns)


def _read_unchanged(split: OwnSplit, sha256: str) -> list[Example] | None:
    if not all(path.is_file() for path in split.paths) or split.sha256() != sha256:
        return None
    return [example for _, example in split.read()]


@functools.cache
def _standard_protocols() -> list[Protocol]:
    paths = [CONFIG_FOLDER / "protocol" / f"{name}.yaml" for name in PROTOCOLS]
    return [build(OmegaConf.load(path)) for path in paths]  # type: ignore[arg-type]
