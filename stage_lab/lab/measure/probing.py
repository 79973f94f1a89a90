"""`stage-lab probe`: behavioural tests of the count, as in CheckList (Ribeiro et al., 2020)."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from stage_lab.corpus.probes import Case
from stage_lab.files import write_text
from stage_lab.lab.comparison.entry import split_seed
from stage_lab.lab.comparison.probe_results import FILE, FOLDER, Probed, results_csv
from stage_lab.lab.display.tables import Table
from stage_lab.lab.runs import naming
from stage_lab.lab.runs.run_folder import RunFolder, points_of
from stage_lab.predictors.base import Predictor
from stage_lab.predictors.saved.loading import model_folder
from stage_lab.predictors.training_record import MODEL_LABELLED, is_model_labelled
from stage_lab.support.outputs import Output
from stage_lab.types import Sentence

FEW, MANY = "1-2 statements", "3+ statements"

Results = dict[Probed, list[str]]
"""Each capability with its failures, the shortest first."""


class Subject(NamedTuple):
    """A model to probe, with the id and the folder of its run where they are known."""

    source: str
    name: str
    run_id: str = ""
    folder: Path | None = None
    key: str = ""

    @classmethod
    def of(cls, source: str) -> "Subject":
        from stage_lab.lab.runs import tracking

        folder, path = model_folder(source).resolve(), Path(source).expanduser()
        if folder.name == "model" and RunFolder.is_at(folder.parent):
            run = RunFolder(folder.parent)
            tags, id, place = run.tags, run.record["run_id"] or "", run.path
        elif (found := re.match("(?:runs:/)?([0-9a-f]{32})", source)) and (
            stored := tracking.has_store() and tracking.get_run(found[1])
        ):
            tags, place = dict(stored.tags), None
            id = tags.get(tracking.REUSED_TAG, stored.id)
        else:
            name = path.resolve().name if path.exists() else source
            if is_model_labelled(folder):
                name = naming.marked(name, MODEL_LABELLED)
            return cls(source, name)
        # A sweep's job adds its varied settings, in the short form that a leaderboard has.
        varied = tags.get(tracking.NAME_TAG, "").partition(naming.run_name(tags))[2]
        name, seed = split_seed(tags["model"], tags["seed"])
        name += re.sub(r" [\w.]+\.(?=\w+=)", " ", varied) + f"-seed{seed}" * (seed != "0")
        return cls(source, name, id, place, tags.get("key", ""))

    def outputs(self, draw: str, record: Path | None) -> list[Output]:
        """Like a run's record, one run's probes do not replace another's."""
        kind = "the results of probes" + (self.key and f" of another run ({self.key[:12]})")
        files = [record / re.sub(r"[^\w+=. -]|^\.", "_", self.name) / FILE] if record else []
        if self.folder and os.access(self.folder, os.W_OK):
            files.append(self.folder / FOLDER / f"{draw}.csv")
        return [Output(file, kind) for file in files]


def subjects(sources: Sequence[str]) -> list[Subject]:
    """Namesakes are told apart by what the user called them."""
    found = list(map(Subject.of, dict.fromkeys(sources)))
    names = [subject.name for subject in found]
    return [
        s._replace(name=f"{s.name} ({s.source})") if names.count(s.name) > 1 else s for s in found
    ]


def probe(model: Predictor, cases: Sequence[Case]) -> Results:
    """First the minimal cases by their count, then each capability."""
    phrases = sorted({phrase for case in cases for phrase in (case.phrase, case.base) if phrase})
    sentences = [Sentence.from_phrase(str(n), phrase) for n, phrase in enumerate(phrases)]
    counts = {p: answer.count for p, answer in zip(phrases, model.predict(sentences), strict=True)}
    groups: dict[tuple[str, str], list[Case]] = {(FEW, "summary"): [], (MANY, "summary"): []}
    for case in cases:
        groups.setdefault((case.capability, case.kind), []).append(case)
        if case.base is None:
            groups[FEW if case.count < 3 else MANY, "summary"].append(case)
    results = {}
    for names, group in groups.items():
        if group := sorted(group, key=lambda case: len(case.phrase)):
            faults = list(filter(None, (_fault(case, counts) for case in group)))
            example = " → ".join(filter(None, (group[0].base, group[0].phrase)))
            results[Probed.of(*names, len(group) - len(faults), len(group), example)] = faults
    return results


def _fault(case: Case, counts: Mapping[str, int]) -> str:
    said = counts[case.phrase]
    if case.base is None:
        return f"{said} in place of {case.count}: {case.phrase}" * (said != case.count)
    before = counts[case.base]
    return f"{before} for {case.base} But {said} for {case.phrase}" * (said - before != case.count)


def log_run(
    experiment: str, subject: Subject, settings: Mapping[str, object], results: Results
) -> None:
    """As a child of the model's own run."""
    from stage_lab.lab.runs import tracking

    name, tags = subject.name, {"model": subject.name, "protocol": "probes"}
    tags |= {tracking.PARENT_TAG: subject.run_id} if subject.run_id else {}
    points = points_of({f"{r.kind}/{_metric_name(r.capability)}": r.share for r in results})
    failures = failures_table(name, results, examples=None).markdown()
    with tracking.start_run(experiment, f"{name}-probes", tags) as run, TemporaryDirectory() as at:
        run.log(points, {"saved_model": subject.source, **settings})
        for file, text in ((FILE, results_csv(results)), ("failures.md", failures)):
            write_text(Path(at, file), text)
            run.artifact(Path(at, file))


def _metric_name(capability: str) -> str:
    return re.sub(r"[^\w-]", "_", capability.replace("+", " or more"))


def failures_table(name: str, results: Results, examples: int | None) -> Table:
    rows = [
        [row.label, failure]
        for row, failures in results.items()
        if row.kind != "summary"
        for failure in list(dict.fromkeys(failures))[:examples]
    ]
    return Table(f"Failures of {name}, the shortest first", ["capability", "answer"], rows)
