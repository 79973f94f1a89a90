"""The `stage-lab` command. Each subcommand imports what it needs, so that --help is quick."""

import json
import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from stage_lab.errors import StageLabError
from stage_lab.terminal import console, one_line_errors

log = logging.getLogger(__name__)

app = typer.Typer(
    help="Statement segmentation in German Easy Language. To train: python -m stage_lab --help",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


ModelOption = Annotated[
    str | None,
    typer.Option(help="A run's model/ folder or its MLflow run id. Default: the bundled model."),
]


@app.command()
def check(
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Text, Markdown, HTML or .docx files; - for standard input."),
    ] = None,
    model: ModelOption = None,
    max_statements: Annotated[int, typer.Option(min=1, help="Flag sentences with more.")] = 1,
    output: Annotated[
        Literal["text", "json", "html"], typer.Option("--format", help="What to print.")
    ] = "text",
    language: Annotated[Literal["en", "de"], typer.Option(help="That of the report.")] = "en",
) -> None:
    """Show which sentences hold several statements. Exit status: 0 clean, 1 findings, 2 error."""
    from stage_lab.review.check import STANDARD_INPUT, check_files
    from stage_lab.review.checker import Checker

    if not files and sys.stdin.isatty():
        raise StageLabError("nothing to check; name a file, as in: stage-lab check text.docx")
    names = files or [STANDARD_INPUT]
    raise typer.Exit(check_files(names, Checker.load(model), max_statements, output, language))


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    model: ModelOption = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A further name that browsers may use for it.")
    ] = None,
) -> None:
    """Run a local page that marks statements as you write, and its JSON API."""
    from stage_lab.review.serve import serve

    serve(model, host, port, allow_host or ())


@app.command()
def score(
    predictions: Annotated[Path, typer.Argument(help="CSV of ids, counts and spans.")],
    gold: Annotated[Path, typer.Argument(help="Labelled CSV in the task's format.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a prediction file with the shared task's metrics."""
    from stage_lab.corpus.task_csv import read_examples, read_predictions
    from stage_lab.metrics import scores
    from stage_lab.metrics.table import score_table

    examples, predicted = scores.join_by_id(
        read_examples(gold), read_predictions(predictions), str(predictions)
    )
    if warning := scores.span_warning(examples, predicted):
        log.warning("%s: %s", predictions, warning)
    result = scores.score(examples, predicted)
    if as_json:
        print(json.dumps(result))
    else:
        console.print(score_table(predictions.stem, result, examples))


@app.command()
def predict(
    sentences: Annotated[Path, typer.Argument(help="A task CSV, or one sentence a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV to write.")],
    model: ModelOption = None,
    explain: Annotated[bool, typer.Option(help="Add the columns p_multiple and rules.")] = False,
) -> None:
    """Predict the statements of sentences with a saved model."""
    from stage_lab.corpus.task_csv import read_sentences, write_predictions
    from stage_lab.experiment.models import load_model
    from stage_lab.review import BUNDLED_MODEL

    # A first pass finds bad input before the slow part starts.
    total = sum(1 for _ in read_sentences(sentences))
    if output.is_dir():
        raise StageLabError(f"{output}: this is a folder; give -o the name of a file")
    if output.exists() and output.samefile(sentences):
        raise StageLabError(f"{output}: this is the input; give -o another file")
    predictions = load_model(model or BUNDLED_MODEL).predict_stream(read_sentences(sentences))
    write_predictions(output, predictions, explain)
    console.print(f"Wrote {total} predictions to {output}")


@app.command()
def compare(
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="Prediction files, folders or run ids. Default: all MLflow runs."),
    ] = None,
    metric: Annotated[str, typer.Option(help="The score to rank and test by.")] = "mae",
    against: Annotated[
        str | None, typer.Option(help="The model or run id to test against. Default: the best.")
    ] = None,
    protocol: Annotated[str | None, typer.Option(help="Show only this protocol.")] = None,
    experiment: Annotated[str | None, typer.Option(help="Take this MLflow experiment.")] = None,
    gold: Annotated[Path | None, typer.Option(help="Labels for files of your own data.")] = None,
    paper: Annotated[
        str | None, typer.Option(help="Print the table of klartextcoders or fright instead.")
    ] = None,
    format: Literal["table", "markdown", "csv", "latex"] = "table",
    html: Annotated[Path | None, typer.Option(help="Also write a page with plots.")] = None,
    speeds: Annotated[Path | None, typer.Option(help="`bench --json` output, for --html.")] = None,
    sentences: Annotated[Path | None, typer.Option(help="Also write each answer as CSV.")] = None,
) -> None:
    """Rank runs or prediction files, with intervals and paired tests."""
    from stage_lab.experiment.compare import leaderboard, output

    boards = leaderboard.compare(sources or [], metric, against, protocol, gold, experiment)
    output.refuse_overwriting([html, sentences], boards, [gold, speeds])
    output.print_boards(boards, format, paper)
    if html:
        output.write_page(boards, html, speeds, sources or [])
    if sentences:
        output.write_sentences(boards, sentences)


@app.command()
def export(
    model: Annotated[str, typer.Argument(help="A neural model's folder or MLflow run id.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
) -> None:
    """Make a faster copy of a neural model, with int8 weights for ONNX Runtime."""
    from stage_lab.experiment.export import export_model

    agreement = export_model(model, output)
    console.print(
        f"Wrote {output}. It annotates {agreement:.1%} of the sample as the original does."
    )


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
    from stage_lab.experiment.bench import bench_table, measure
    from stage_lab.experiment.models import model_folder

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
        console.print(f"{len(texts) * repeat} sentences", bench_table(rows))


@app.command()
def doctor() -> None:
    """List which data, models and back ends are ready, and how to get the rest."""
    from stage_lab.experiment.doctor import examine

    for finding in examine():
        console.print(str(finding))


def main() -> None:
    with one_line_errors():
        app()
