"""Commands for researchers."""

import itertools
import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from stage_lab.cli.options import MODELS, ForceOption, TrustOption
from stage_lab.errors import StageLabError
from stage_lab.support.outputs import guarded
from stage_lab.support.terminal import console

log = logging.getLogger(__name__)
app = typer.Typer()


@app.command()
def score(
    predictions: Annotated[Path, typer.Argument(help="CSV of ids, counts and spans.")],
    gold: Annotated[Path, typer.Argument(help="Labelled CSV in the task's format.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a prediction file with the shared task's metrics."""
    from stage_lab.corpus.table import MissingColumn
    from stage_lab.corpus.task_csv import PHRASE, read_examples, read_predictions
    from stage_lab.lab.display.tables import score_table
    from stage_lab.metrics import scores

    try:
        labelled = read_examples(gold)
    except MissingColumn as error:
        if error.column != PHRASE:
            raise
        raise StageLabError(
            f"{error}, or swap the files if these are the predictions: "
            "stage-lab score PREDICTIONS GOLD"
        ) from error
    examples, predicted = scores.join_by_id(
        labelled, read_predictions(predictions), str(predictions)
    )
    if warning := scores.span_warning(examples, predicted):
        log.warning("%s: %s", predictions, warning)
    result = scores.score(examples, predicted)
    if as_json:
        print(json.dumps(result))
    else:
        console.print(score_table(predictions.stem, result, examples))


@app.command()
def bench(
    models: Annotated[list[str], typer.Argument(help="Model folders or MLflow run ids.")],
    baseline: Annotated[
        str | None, typer.Option(help="A model to run first, one sentence at a time.")
    ] = None,
    sentences: Annotated[
        Path | None, typer.Option(help="A task CSV or one sentence a line. Default: train split.")
    ] = None,
    repeat: Annotated[int, typer.Option(min=1, help="Passes over the sentences.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    """Measure speed, start-up time and peak memory of saved models, with caches off."""
    from dataclasses import asdict

    from stage_lab.corpus import datasets
    from stage_lab.corpus.task_csv import read_sentences
    from stage_lab.lab.measure.bench import bench_table, measure
    from stage_lab.predictors.saved.loading import model_folder

    if sentences:
        texts = list(read_sentences(sentences))
    else:
        texts = [example.sentence for example in datasets.auto().splits["train"]]
    if not texts:
        raise StageLabError(f"{sentences}: holds no sentences; add some")
    jobs = [(name, False) for name in models]
    if baseline:
        jobs.insert(0, (baseline, True))
    folders = {name: str(model_folder(name)) for name, _ in jobs}
    rows = [measure(name, folders[name], texts, repeat, alone) for name, alone in jobs]
    if as_json:
        for row in rows:
            print(json.dumps(asdict(row) | {"per_second": row.per_second}))
    else:
        console.print(bench_table(rows))


@app.command()
def doctor() -> None:
    """List which data, models and back ends are ready, and how to get the rest."""
    from stage_lab.lab.runs.doctor import examine

    for finding in examine():
        console.print(str(finding))


@app.command()
def show(
    sentence: Annotated[str, typer.Argument(help="A sent-id of the corpus, or a sentence.")],
    model: Annotated[
        str | None, typer.Option(help=f"Explain this model's answer instead: {MODELS}")
    ] = None,
    trust: TrustOption = False,
) -> None:
    """Print one sentence's trees and features, or explain a model's answer to it."""
    from stage_lab.lab.measure import show
    from stage_lab.predictors.saved.loading import load_model

    for part in show.show(sentence, load_model(model, trust) if model else None):
        console.print(part)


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
