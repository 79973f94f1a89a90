"""What the parent of a sweep holds: the ranking, the best config and the plots."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure
from more_itertools import map_reduce
from omegaconf import OmegaConf

from stage_lab.corpus.task_csv import read_predictions
from stage_lab.files import atomic
from stage_lab.lab.display import plots
from stage_lab.lab.display.tables import Cell, Table, to_csv
from stage_lab.lab.runs import naming, tracking
from stage_lab.lab.runs.run_folder import SWEEP_RECORD
from stage_lab.lab.sweeps.jobs import Outcome, Space
from stage_lab.lab.sweeps.winner import final_command, for_any_sentence
from stage_lab.metrics.intervals import differences
from stage_lab.metrics.scores import METRICS, UNANSWERED, join_by_id, sign_of, tally
from stage_lab.support.outputs import Output, guarded, refuse_losses
from stage_lab.support.terminal import console

log = logging.getLogger(__name__)

SHOWN = 20
TESTED = 100  # The time for the tests grows with the square of their number.
CONFIG = "multirun.yaml"
KIND = "the summary of a sweep"
FILES = (CONFIG, SWEEP_RECORD, "ranking*.csv", "best_config*.yaml", "*_by_*.png")


def claim(folder: Path, force: bool) -> None:
    """Refuse a folder in which the sweep's own files would replace a user's."""
    paths = {folder / CONFIG, *(path for pattern in FILES for path in folder.glob(pattern))}
    refuse_losses(*(Output(path, KIND) for path in sorted(paths)), force=force)


def write(path: Path, content: str | Figure, force: bool) -> Path:
    with guarded(Output(path, KIND), force=force), atomic(path) as draft:
        if isinstance(content, str):
            draft.write_text(content, encoding="utf-8")
        else:
            content.savefig(draft)
    return path


@dataclass
class Summary:
    files: list[Path] = field(default_factory=list)
    metrics: dict[str, float] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)


def summarise(outcomes: Sequence[Outcome], space: Space, folder: Path, force: bool) -> Summary:
    """Jobs that scored other sentences are ranked apart, in files that end in -1, -2, ..."""
    summary, metric = Summary(), space.config.hydra.sweeper.metric
    groups = map_reduce(outcomes, lambda outcome: outcome.job.scored)
    tables = []
    for number, group in enumerate(groups.values(), 1):
        suffix = f"-{number}" if len(groups) > 1 else ""
        ranked = sorted(group, key=lambda outcome: _loss(outcome, metric))
        scored = [outcome for outcome in group if metric in outcome.scores]
        configs = _configs_by_mean(scored, metric)
        verdicts = _verdicts(configs, metric)
        tables.append(_short_ranking(ranked, metric, verdicts))
        console.print(tables[-1])
        files = {f"ranking{suffix}.csv": to_csv(_full_ranking(ranked, metric, verdicts))}

        if scored and not any(outcome.job.uses_final_split for outcome in scored):
            best, job = configs[0], configs[0][0].job
            mean = fmean(outcome.scores[metric] for outcome in best)
            files[f"best_config{suffix}.yaml"] = OmegaConf.to_yaml(for_any_sentence(job.settings))
            summary.metrics[f"best_{metric}{suffix}"] = mean
            summary.notes[f"best_run{suffix}"] = best[0].run_id
            label = " ".join(_apart_from_seed(best[0])) or job.settings["name"]
            label = "the default settings" if job.is_default else label
            label += best[0].missing and f" (without {best[0].missing})"
            over = f", mean of {len(best)} seeds" if len(best) > 1 else ""
            console.print(f"\nBest ({metric} {mean:.3f}{over}): {label}")
            console.print(f"To score it on the final split, run:\n{final_command(space, job)}")
        elif not scored and not all(outcome.error for outcome in group):
            log.warning(
                "no job predicts spans; choose another hydra.sweeper.metric than %s", metric
            )
        summary.files += [write(folder / name, text, force) for name, text in files.items()]
        scored = [o for o in scored if not o.job.is_default]  # "sqrt" has no place among numbers.
        for setting in _varying(scored):
            values = [outcome.job.varied[setting] for outcome in scored]
            scores = [outcome.scores[metric] for outcome in scored]
            path = folder / (re.sub(r"[^\w.]", "_", f"{metric}_by_{setting}") + f"{suffix}.png")
            models = [outcome.job.varied.get("model", "") for outcome in scored]
            figure = plots.score_against_setting(setting, metric, values, scores, models)
            summary.files.append(write(path, figure, force))
    description = "\n".join(table.markdown() for table in tables)
    summary.notes[tracking.DESCRIPTION_TAG] = description[:5000].rpartition("\n")[0]
    return summary


def _loss(outcome: Outcome, metric: str) -> float:
    return sign_of(metric) * outcome.scores[metric] if metric in outcome.scores else float("inf")


def _varying(outcomes: Sequence[Outcome]) -> list[str]:
    keys = outcomes[0].job.varied if outcomes else ()
    return [key for key in keys if len({outcome.job.varied[key] for outcome in outcomes}) > 1]


def _apart_from_seed(outcome: Outcome) -> tuple[str, ...]:
    return tuple(f"{key}={value}" for key, value in outcome.job.varied.items() if key != "seed")


def _configs_by_mean(outcomes: Sequence[Outcome], metric: str) -> list[list[Outcome]]:
    """The runs of each config, best mean first, so that a lucky seed does not win."""
    configs = map_reduce(outcomes, lambda outcome: (_apart_from_seed(outcome), outcome.missing))
    return sorted(configs.values(), key=lambda runs: fmean(_loss(run, metric) for run in runs))


def _verdicts(configs: Sequence[Sequence[Outcome]], metric: str) -> dict[str, str]:
    """For each job's key, what the paired test of `compare` says of its config."""

    def sums(run: Outcome) -> np.ndarray:
        path = Path(run.folder or "", "prediction.csv")
        return tally(*join_by_id(list(run.job.scored), read_predictions(path), str(path)))

    if len(configs) < 2:
        return {}
    best, *rivals = (np.mean(list(map(sums, runs)), axis=0) for runs in configs[:TESTED])
    gaps = differences(rivals, best, metric)
    words = ["best", *("worse" if gap.real else "tied" for gap in gaps)]
    return {run.job.key: word for runs, word in zip(configs, words, strict=False) for run in runs}


def _short_ranking(ranked: Sequence[Outcome], metric: str, verdicts: Mapping[str, str]) -> Table:
    settings = _varying(ranked)
    short = [key.rpartition(".")[2] for key in settings]
    # The settings of a search leave little room.
    others = ["mae", "accuracy"] if len(settings) < 4 else []
    metrics = list(dict.fromkeys([metric, *others, *_unanswered(ranked)]))
    without = ["without"] if len({outcome.missing for outcome in ranked}) > 1 else []
    rows = [
        [
            *(outcome.job.varied[key] for key in settings),
            *(outcome.missing for _ in without),
            *("failed" if outcome.error else outcome.scores.get(name) for name in metrics),
            f"{verdicts.get(outcome.job.key, '')} {'(default)' if outcome.job.is_default else ''}",
        ]
        for outcome in ranked[:SHOWN]
    ]
    job = ranked[0].job
    shared = {"data": job.data, "protocol": naming.protocol_name(job.settings["protocol"])}
    named = (f"{k}={value}" for k, value in {**job.varied, **shared}.items() if k not in settings)
    title = f"Jobs by {metric}, {' '.join(named)}"
    notes = [f"{len(ranked) - SHOWN} more are in ranking.csv."] if len(ranked) > SHOWN else []
    if ranked[0].missing and not without:
        notes.append(f"All ran without {ranked[0].missing}.")
    if "tied" in verdicts.values():
        notes.append("A paired test cannot tell a tied job from the best.")
    headers = short if len(set(short)) == len(short) else settings
    return Table(title, [*headers, *without, *metrics, ""], rows, notes)


def _unanswered(outcomes: Sequence[Outcome]) -> list[str]:
    return [UNANSWERED] if any(UNANSWERED in outcome.scores for outcome in outcomes) else []


def _full_ranking(
    ranked: Sequence[Outcome], metric: str, verdicts: Mapping[str, str]
) -> list[dict[str, Cell]]:
    return [
        {
            "rank": rank if metric in outcome.scores else None,
            **outcome.job.varied,
            **{name: outcome.scores.get(name) for name in (*METRICS, *_unanswered(ranked))},
            "status": "failed" if outcome.error else "finished",
            "run_id": outcome.run_id,
            "error": outcome.error,
            "without": outcome.missing,
            "against_best": verdicts.get(outcome.job.key),
        }
        for rank, outcome in enumerate(ranked, 1)
    ]
