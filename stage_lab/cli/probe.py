"""`stage-lab probe`."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from stage_lab.cli.options import MODELS, ForceOption, TrustOption
from stage_lab.support.outputs import guarded
from stage_lab.support.terminal import console

app = typer.Typer()


@app.command()
def probe(
    models: Annotated[list[str], typer.Argument(help=MODELS)],
    frames: Annotated[Path | None, typer.Option(help="Your own copy of probes.toml.")] = None,
    seed: Annotated[int, typer.Option(help="Draws other sentences from the frames.")] = 0,
    examples: Annotated[int, typer.Option(min=0, help="Failures to show per capability.")] = 1,
    record: Annotated[Path | None, typer.Option(help="Also write DIR/MODEL/probes.csv.")] = None,
    experiment: Annotated[str, typer.Option(help="The MLflow experiment.")] = "stage_lab",
    trust: TrustOption = False,
    force: ForceOption = False,
) -> None:
    """Test models on made-up sentences whose count the guidelines fix."""
    from stage_lab.corpus.probes import FRAMES, Frames
    from stage_lab.files import write_text
    from stage_lab.lab.comparison.probe_results import probe_tables, results_csv
    from stage_lab.lab.measure import probing
    from stage_lab.predictors.saved.loading import load_model
    from stage_lab.support.cache import fingerprint

    read, subjects = Frames.read(frames or FRAMES), probing.subjects(models)
    cases, draw = list(read.cases(seed)), f"{fingerprint(read.model_dump())[:8]}-seed{seed}"
    outputs = {subject: subject.outputs(draw, record) for subject in subjects}
    results = {}
    with guarded(*itertools.chain(*outputs.values()), inputs=[frames], force=force):
        for subject in subjects:
            found = probing.probe(load_model(subject.source, trust), cases)
            results[subject] = {
                row._replace(model=subject.name, run_id=subject.run_id, draw=draw): failures
                for row, failures in found.items()
            }
            for output in outputs[subject]:
                write_text(Path(str(output.path)), results_csv(results[subject]))
    for subject, own in results.items():
        if (failures := probing.failures_table(subject.name, own, examples)).rows:
            console.print(failures)
    console.print(*probe_tables([row for own in results.values() for row in own]))
    for subject, own in results.items():
        probing.log_run(experiment, subject, {"frames": frames or "bundled", "seed": seed}, own)
