"""Prediction files outside any run. Their path names them, and their ids tell their gold."""

import re
from collections.abc import Sequence, Set
from pathlib import Path

from stage_lab.corpus import datasets
from stage_lab.corpus.protocols import Protocol
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.lab.comparison import probe_results
from stage_lab.lab.comparison.entry import Entry, read_answers, split_seed
from stage_lab.lab.comparison.older_runs import RANKINGS
from stage_lab.lab.runs.gold import PROTOCOLS, Gold
from stage_lab.lab.runs.naming import standard_protocols
from stage_lab.lab.runs.run_folder import RESULTS, RunFolder

# What `record=` calls its files, as in dev.csv or dev-on-eval.csv.
RECORDED = re.compile(rf"({'|'.join(PROTOCOLS)})(-on-.+)?|prediction")
# A point of a learning curve, in a run's name or as in the file light-share0.25-seed1/dev.csv.
SHARE = re.compile(r"(?: train_share=|-share)(\d(?:\.\d+)?)(?![\w.])")


def files_in(folder: Path) -> list[Path]:
    """The CSV files that are no part of a run's or a sweep's output."""
    files = [path for path in folder.glob("*/*.csv") if RECORDED.fullmatch(path.stem)]
    return sorted(
        path
        for path in (*files, *folder.glob("*.csv"))
        if not (path.name in RESULTS and RunFolder.is_at(path.parent))
        and path.name != probe_results.FILE
        if not (path.match(RANKINGS) and path.with_name("multirun.yaml").is_file())
    )


def read_file(path: Path, labels: Gold | None, runs: Sequence[Entry] = ()) -> Entry:
    """Without `labels`, it answers the own data of the `runs` beside it, or a standard split."""
    answers, recorded = read_answers(path, path), RECORDED.fullmatch(path.stem)
    name, seed = split_seed(path.resolve().parent.name if recorded else path.stem)
    name += f" ({path.stem})" if recorded and recorded[2] else ""
    own = {run.gold.key: run.gold for run in runs if run.gold.data == "files"}.values()
    fitting = [gold for gold in own if {e.sentence.id for e in gold.examples} == answers.keys()]
    if not labels:
        labels = fitting[0] if len(fitting) == 1 else _standard(set(answers), name, int(seed), path)
    return Entry.of(name, seed, str(path), labels, answers)


def _standard(ids: Set[str], name: str, seed: int, path: Path) -> Gold:
    """Of the protocol that scores exactly these sentences of the sample or the corpus."""
    share, hint = float(found[1]) if (found := SHARE.search(name)) else 1, ""
    for read in (datasets.sample, datasets.stage):
        try:
            dataset = read()
        except Unavailable as error:
            raise Unavailable(f"{path}: needs the corpus or --gold FILE; {error}") from error
        for settings in map(standard_protocols().__getitem__, PROTOCOLS):
            protocol = Protocol(**{k: v for k, v in settings.items() if k != "_target_"})
            wanted = {e.sentence.id for part in protocol.scored_parts(dataset) for e in part}
            if wanted == ids:
                # The seed fixes which topics a share holds, so they can be drawn again.
                folds = [fold.with_share(share, seed) for fold in protocol.folds(dataset)]
                return Gold.of(dataset, settings, folds)
            if len(wanted & ids) > len(wanted | ids) / 2:
                hint = (
                    f" ({len(wanted - ids)} missing and {len(ids - wanted)} extra "
                    f"for data={dataset.name} protocol={protocol.name})"
                )
    raise StageLabError(
        f"{path}: its ids match no split of the corpus or the sample{hint}; "
        "correct them or add --gold FILE"
    )
