"""Running a finished run again, to see whether its predictions repeat."""

import filecmp
import logging
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from stage_lab.corpus.datasets import Dataset
from stage_lab.corpus.task_csv import read_predictions
from stage_lab.errors import StageLabError
from stage_lab.lab.runs import provenance, tracking
from stage_lab.lab.runs.config import CONFIG_FOLDER, build, pin_data
from stage_lab.lab.runs.evaluation import evaluate, new_folder
from stage_lab.lab.runs.run import run_experiment
from stage_lab.lab.runs.run_folder import GOLD, RESULTS, RunFolder
from stage_lab.support.terminal import console

log = logging.getLogger(__name__)

# The tags that explain other predictions, and what to call them.
CAUSES = {
    "without": "the features left out",
    "code": "the predictor's code",
    "libraries": "the libraries",
}
# Of our own classes, these can send text to a service that the config chooses.
_SENDING = ("PromptedLLM", "GoogleTranslator")


def repeat(source: str, folder: Path | None, trust: bool, force: bool) -> bool:
    """Leaves a run like any other. Returns whether its predictions match byte for byte."""
    with _opened(source) as old:
        folder = folder or new_folder()
        if folder.resolve() == old.path.resolve():
            raise StageLabError(f"{folder}: this is the run to repeat; give -o another folder")
        settings: dict[str, Any] = old.settings | {"record": None, "force": force}
        pin_data(settings, old.tags["data"])  # Older runs left the choice to `auto`.
        _allow_classes(old, source, trust)
        config = OmegaConf.create(settings)
        _check_data(old, config, source)
        if old.tags.get("code") != provenance.predictor_code(settings):
            commit = old.tags.get("commit", "?")
            log.warning("the predictor's code has changed since commit %s", commit)
        if "saved_model" in settings:
            evaluate(settings["saved_model"], config, {}, folder, trust, force)
        else:
            run_experiment(config, folder)
        return _matches(old, RunFolder(folder))


@contextmanager
def _opened(source: str) -> Iterator[RunFolder]:
    if RunFolder.is_at(folder := Path(source).expanduser()):
        yield RunFolder(folder)
        return
    is_id = re.fullmatch("[0-9a-f]{32}", source) and tracking.has_store()
    run = tracking.get_run(source) if is_id else None
    if not run or run.status != "FINISHED" or "sweep" in run.tags:
        raise StageLabError(
            f"{source}: no single finished run; give the folder of a run or of a sweep's job, "
            "or its MLflow run id"
        )
    with tempfile.TemporaryDirectory() as scratch:
        for name in set(RESULTS) - {GOLD}:  # Older runs lack it.
            tracking.download_file(run.id, name, Path(scratch, name))
        yield RunFolder(Path(scratch))


def _allow_classes(run: RunFolder, source: str, trust: bool) -> None:
    """A config calls whatever it names, and a run's folder may come from anyone."""
    if trust:
        sys.path.append(str(Path.cwd()))  # As under `python -m stage_lab`.
        return
    configs = "".join(file.read_text("utf-8") for file in CONFIG_FOLDER.rglob("*.yaml"))
    ours = set(re.findall(r"_target_: ([\w.]+)", configs))
    risky = [n for n in provenance.targets(run.settings) if n not in ours or n.endswith(_SENDING)]
    # A back end of its own choice is a pickled checkpoint, or an online translator.
    settings = provenance.leaves(run.settings["model"])
    risky += [value for keys, value in settings if "backends" in keys and isinstance(value, str)]
    if risky:
        raise StageLabError(
            f"{source}: its config names {risky[0]}, which may run other code or send text "
            "away; add --trust if you trust its authors"
        )


def _check_data(run: RunFolder, config: DictConfig, source: str) -> None:
    try:
        dataset: Dataset = build(config.data, "data")
    except (StageLabError, OSError) as error:
        raise StageLabError(
            f"{source}: cannot repeat it without its data, {run.tags.get('data_description')}; "
            f"{error}"
        ) from error
    for split, now in dataset.hashes.items():
        if (then := run.tags.get(f"sha256.{split}", "none")) != now:
            files = f" ({config.data[split]})" if config.data.get(split) else ""
            raise StageLabError(
                f"{source}: the data differs: its {split} split{files} had the hash {then:.12}, "
                f"and now has {now:.12}; restore it to repeat the run"
            )


def _matches(old: RunFolder, new: RunFolder) -> bool:
    if filecmp.cmp(old.path / "prediction.csv", new.path / "prediction.csv", shallow=False):
        lines = ((run.path / "explained.csv").read_bytes().splitlines() for run in (old, new))
        # An older run lacks the last columns.
        is_alike = all((b + b",").startswith(a + b",") for a, b in zip(*lines, strict=False))
        also = "as do" if is_alike else "but not"
        console.print(f"\nThe predictions match byte for byte, {also} their explanations.")
        return True
    before, after = (read_predictions(run.path / "prediction.csv") for run in (old, new))
    changed = [id for id in before | after if before.get(id) != after.get(id)]
    console.print(
        f"\nThe predictions differ for {len(changed)} of {len(before)} sentences. "
        f"MAE was {old.scores['mae']:.3f} and is now {new.scores['mae']:.3f}.",
        style="bold",
    )
    then, now = ({"without": "none"} | run.tags for run in (old, new))
    causes = [
        f"What has changed: {what}, from {then[tag]} to {now[tag]}."
        for tag, what in CAUSES.items()
        if then.get(tag, now[tag]) != now[tag]
    ]
    unknown = (
        "Nothing that the run has on record has changed. What may differ is a model that it "
        "loads, a library, the processor, or a random choice that has no seed."
    )
    console.print(*causes or [unknown], sep="\n")
    return False
