"""What the parent of a sweep holds: the ranking, the best config and the plots."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from omegaconf import OmegaConf

from stage_lab.files import atomic
from stage_lab.lab.display import plots
from stage_lab.lab.display.tables import Cell, Table, to_csv
from stage_lab.lab.runs import naming, tracking
from stage_lab.lab.runs.run_folder import SWEEP_RECORD
from stage_lab.lab.sweeps.jobs import Outcome
from stage_lab.metrics.scores import LOWER_IS_BETTER, METRICS, UNANSWERED
from stage_lab.support.outputs import Output, guarded, refuse_losses
from stage_lab.support.terminal import console

log = logging.getLogger(__name__)

SHOWN = 20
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


def summarise(outcomes: Sequence[Outcome], metric: str, folder: Path, force: bool) -> Summary:
    """Jobs on different data or protocols are ranked apart, in files that end in -1, -2, ..."""
    summary = Summary()
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.job.test].append(outcome)
    tables = []
    for number, group in enumerate(groups.values(), 1):
        suffix = f"-{number}" if len(groups) > 1 else ""
        ranked = sorted(group, key=lambda outcome: _loss(outcome, metric))
        tables.append(_short_ranking(ranked, metric))
        console.print(tables[-1])
        files = {f"ranking{suffix}.csv": to_csv(_full_ranking(ranked, metric))}

        scored = [outcome for outcome in group if metric in outcome.scores]
        if scored and not scored[0].job.uses_final_split:
            best = _best_over_seeds(scored, metric)
            mean = fmean(outcome.scores[metric] for outcome in best)
            files[f"best_config{suffix}.yaml"] = OmegaConf.to_yaml(dict(best[0].job.settings))
            summary.metrics[f"best_{metric}{suffix}"] = mean
            summary.notes[f"best_run{suffix}"] = best[0].run_id
            label = " ".join(_apart_from_seed(best[0])) or best[0].job.settings["name"]
            label = naming.job_name(label, best[0].missing)
            over = f", mean of {len(best)} seeds" if len(best) > 1 else ""
            console.print(f"Best ({metric} {mean:.3f}{over}): {label}")
        elif not scored and not all(outcome.error for outcome in group):
            log.warning(
                "no job predicts spans; choose another hydra.sweeper.metric than %s", metric
            )
        summary.files += [write(folder / name, text, force) for name, text in files.items()]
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
    sign = 1 if metric in LOWER_IS_BETTER else -1
    return sign * outcome.scores[metric] if metric in outcome.scores else float("inf")


def _varying(outcomes: Sequence[Outcome]) -> list[str]:
    keys = outcomes[0].job.varied if outcomes else ()
    return [key for key in keys if len({outcome.job.varied[key] for outcome in outcomes}) > 1]


def _apart_from_seed(outcome: Outcome) -> tuple[str, ...]:
    return tuple(f"{key}={value}" for key, value in outcome.job.varied.items() if key != "seed")


def _best_over_seeds(outcomes: Sequence[Outcome], metric: str) -> list[Outcome]:
    """The runs of the config with the best mean, so that a lucky seed does not win."""
    configs = defaultdict(list)
    for outcome in outcomes:
        configs[_apart_from_seed(outcome), outcome.missing].append(outcome)
    return min(configs.values(), key=lambda runs: fmean(_loss(run, metric) for run in runs))


def _short_ranking(ranked: Sequence[Outcome], metric: str) -> Table:
    settings = _varying(ranked)
    short = [key.rpartition(".")[2] for key in settings]
    metrics = list(dict.fromkeys([metric, "mae", "accuracy", *_unanswered(ranked)]))
    without = ["without"] if any(outcome.missing for outcome in ranked) else []
    rows = [
        [
            *(outcome.job.varied[key] for key in settings),
            *(outcome.missing for _ in without),
            *("failed" if outcome.error else outcome.scores.get(name) for name in metrics),
        ]
        for outcome in ranked[:SHOWN]
    ]
    job = ranked[0].job
    protocol = naming.protocol_name(job.settings["protocol"])
    title = f"Jobs by {metric}, data={job.data} protocol={protocol}"
    notes = [f"{len(ranked) - SHOWN} more are in ranking.csv."] if len(ranked) > SHOWN else []
    headers = short if len(set(short)) == len(short) else settings
    return Table(title, [*headers, *without, *metrics], rows, notes)


def _unanswered(outcomes: Sequence[Outcome]) -> list[str]:
    return [UNANSWERED] if any(UNANSWERED in outcome.scores for outcome in outcomes) else []


def _full_ranking(ranked: Sequence[Outcome], metric: str) -> list[dict[str, Cell]]:
    return [
        {
            "rank": rank if metric in outcome.scores else None,
            **outcome.job.varied,
            **{name: outcome.scores.get(name) for name in (*METRICS, *_unanswered(ranked))},
            "status": "failed" if outcome.error else "finished",
            "run_id": outcome.run_id,
            "error": outcome.error,
            "without": outcome.missing,
        }
        for rank, outcome in enumerate(ranked, 1)
    ]
