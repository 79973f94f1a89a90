"""Commands that score a saved model, repeat a run, or bring run folders into MLflow."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from stage_lab.cli.options import MODELS, ForceOption, TrustOption
from stage_lab.errors import StageLabError
from stage_lab.support.terminal import console

app = typer.Typer()

FolderOption = Annotated[
    Path | None, typer.Option("--output", "-o", help="The run's folder. Default: in outputs/.")
]


@app.command()
def evaluate(
    model: Annotated[str, typer.Argument(help=MODELS)],
    data: Annotated[
        str, typer.Argument(help="A labelled file, or the corpus rows of dev, final or cv.")
    ],
    corpus: Annotated[
        Literal["auto", "stage", "sample"], typer.Option(help="As data= in a training.")
    ] = "auto",
    name: Annotated[str | None, typer.Option(help="Names the run. Default: MODEL.")] = None,
    record: Annotated[
        Path | None, typer.Option(help="Also write the predictions to RECORD/NAME/DATA.csv.")
    ] = None,
    experiment: Annotated[str | None, typer.Option(help="The MLflow experiment.")] = None,
    output: FolderOption = None,
    trust: TrustOption = False,
    force: ForceOption = False,
) -> None:
    """Score a saved model on sentences that it has not learned from, and log that as a run."""
    from stage_lab.lab.runs import evaluation

    if record and not name:
        raise StageLabError("--record files the predictions under a name; add --name NAME")
    config = evaluation.config_for(data, corpus)
    own = {"name": name or model, "record": record, "mlflow_experiment": experiment}
    given = {key: str(value) for key, value in own.items() if value}
    evaluation.evaluate(model, config, given, output, trust, force)


@app.command()
def repeat(
    run: Annotated[str, typer.Argument(help="A run's folder or MLflow run id.")],
    output: FolderOption = None,
    trust: Annotated[
        bool, typer.Option("--trust", help="Let its config name any class, or an online service.")
    ] = False,
    force: ForceOption = False,
) -> None:
    """Run a run again on the same data. Exit status: 0 same predictions, 1 others, 2 error."""
    from stage_lab.lab.runs import repeating

    if not repeating.repeat(run, output, trust, force):
        raise typer.Exit(1)


@app.command()
def log(
    folders: Annotated[list[Path], typer.Argument(help="Run folders, or folders that hold some.")],
) -> None:
    """Log runs that MLflow lacks, as after an outage. Those that it has are left alone."""
    from stage_lab.lab.runs import tracking, upload
    from stage_lab.lab.runs.run_folder import RunFolder

    runs: list[RunFolder] = []
    for folder in folders:
        if not (found := list(RunFolder.sound_in(folder.expanduser()))):
            raise StageLabError(f"{folder}: holds no finished run; give a folder such as outputs/")
        runs += reversed(found)
    # A sweep's copy of a reused run lacks the model, so the original goes first.
    runs.sort(key=lambda run: not (run.path / "model").is_dir())
    logged = []
    for run in runs:
        if new := upload.log_folder(run):
            logged.append(new)
            console.print(f"{run.path}: logged as MLflow run {new.id}")
    console.print(f"Logged {len(logged)} runs; MLflow had {len(runs) - len(logged)} already.")
    if logged:
        console.print(f"To see them, {tracking.how_to_open_ui(logged[-1].experiment_id)}")
