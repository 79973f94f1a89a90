"""`stage-lab probe`."""

from pathlib import Path
from typing import Annotated

import typer

from stage_lab.cli.options import MODELS, ForceOption, TrustOption
from stage_lab.support.outputs import Output, guarded
from stage_lab.support.terminal import console

app = typer.Typer()


@app.command()
def probe(
    models: Annotated[list[str], typer.Argument(help=MODELS)],
    frames: Annotated[Path | None, typer.Option(help="Your own copy of probing.toml.")] = None,
    seed: Annotated[int, typer.Option(help="Draws other sentences from the frames.")] = 0,
    examples: Annotated[int, typer.Option(min=0, help="Failures to show per capability.")] = 1,
    record: Annotated[Path | None, typer.Option(help="Also write DIR/MODEL/probing.csv.")] = None,
    experiment: Annotated[str, typer.Option(help="The MLflow experiment.")] = "stage_lab",
    trust: TrustOption = False,
    force: ForceOption = False,
) -> None:
    """Test models on made-up sentences whose count the guidelines fix."""
    from stage_lab.corpus.probes import FRAMES, Frames
    from stage_lab.files import write_text
    from stage_lab.lab.measure import probing
    from stage_lab.predictors.saved.loading import load_model

    cases, sources = list(Frames.read(frames or FRAMES).cases(seed)), probing.by_name(models)
    files = {name: record / name / probing.FILE for name in sources} if record else {}
    outputs = [Output(file, "the results of probes") for file in files.values()]
    with guarded(*outputs, inputs=[frames], force=force):
        results = {name: probing.probe(load_model(sources[name], trust), cases) for name in sources}
        for name, file in files.items():
            write_text(file, probing.results_csv(results[name]))
    for name, tallies in results.items():
        if (failures := probing.failures_table(name, tallies, examples)).rows:
            console.print(failures)
    console.print(*probing.shares_tables(results))
    for name, tallies in results.items():
        settings = {"saved_model": sources[name], "frames": frames or "bundled", "seed": seed}
        probing.log_run(experiment, name, settings, tallies)
