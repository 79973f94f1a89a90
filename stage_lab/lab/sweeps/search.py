"""Optuna picks the jobs of a sweep, after one with the default settings.

The study needs no storage. Its sampler is seeded, so a search that is run again proposes the same
points and gets their scores from MLflow.
"""

from collections.abc import Callable, Sequence

import optuna
from hydra.core.override_parser.types import IntervalSweep, Override, RangeSweep
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

from stage_lab.errors import StageLabError
from stage_lab.lab.sweeps.jobs import FINAL_IS_FROZEN, Job, Outcome, Space
from stage_lab.metrics.scores import LOWER_IS_BETTER


class Search:
    def __init__(self, space: Space, metric: str, n_trials: int) -> None:
        if not space.swept:
            raise StageLabError(
                "a search needs settings to vary; add search=rf, or one such as "
                "'model.params.C=interval(0.1,10)'"
            )
        for key in space.swept:
            if key.partition(".")[0] in ("data", "protocol"):
                raise StageLabError(
                    f"scores with different {key} do not compare; give {key} one value"
                )
        self.space, self.metric, self.n_trials = space, metric, n_trials
        self.distributions = {key: _distribution(o) for key, o in space.swept.items()}
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.study = optuna.create_study(
            direction="minimize" if metric in LOWER_IS_BETTER else "maximize",
            sampler=optuna.samplers.TPESampler(seed=0, n_startup_trials=min(10, n_trials // 2)),
        )
        self.first_job = _checked(space.default_job())

    def run(self, launch: Callable[[Sequence[Job]], list[Outcome]], batch: int) -> list[Outcome]:
        # The first job runs alone and fills the caches, or parallel ones would each do so.
        outcomes = launch([self.first_job])
        while asked := [self._ask() for _ in range(min(batch, self.n_trials - len(outcomes)))]:
            for (trial, _), outcome in zip(asked, launch([job for _, job in asked]), strict=True):
                outcomes.append(outcome)
                if outcome.error:
                    self.study.tell(trial, state=optuna.trial.TrialState.FAIL)
                elif self.metric in outcome.scores:
                    self.study.tell(trial, outcome.scores[self.metric])
                else:
                    raise StageLabError(
                        f"{outcome.job.settings['name']} predicts no spans, so it has no "
                        f"{self.metric}; choose another hydra.sweeper.metric"
                    )
        return outcomes

    def _ask(self) -> tuple[optuna.Trial, Job]:
        trial = self.study.ask(self.distributions)
        # Four digits keep the names of runs readable.
        values = {
            k: f"{float(f'{v:.4g}')}" if isinstance(v, float) else str(v)
            for k, v in trial.params.items()
        }
        return trial, _checked(self.space.job(values))


def _checked(job: Job) -> Job:
    if job.uses_final_split:
        raise StageLabError(FINAL_IS_FROZEN.format("settings"))
    if job.settings["record"]:
        raise StageLabError("each trial would overwrite the last one's record; drop record=")
    return job


def _distribution(override: Override) -> optuna.distributions.BaseDistribution:
    sweep = override.value()
    try:
        if isinstance(sweep, IntervalSweep):
            assert sweep.start is not None and sweep.end is not None
            log = "log" in sweep.tags
            if isinstance(sweep.start, int) and isinstance(sweep.end, int):
                return IntDistribution(sweep.start, sweep.end, log=log)
            return FloatDistribution(sweep.start, sweep.end, log=log)
        if isinstance(sweep, RangeSweep) and isinstance(steps := sweep.range(), range) and steps:
            low, high = sorted((steps[0], steps[-1]))
            return IntDistribution(low, high, step=abs(steps.step))
        return CategoricalDistribution(list(override.sweep_string_iterator()))
    except ValueError as error:
        raise StageLabError(f"cannot search {override.input_line} ({error}); change it") from error
