"""The `stage-lab` command. Each subcommand imports what it needs, so that --help is quick."""

import json
from pathlib import Path
from typing import Annotated

import typer

from stage_lab.errors import StageLabError
from stage_lab.terminal import console, one_line_errors

app = typer.Typer(
    help="Statement segmentation in German Easy Language. To train: python -m stage_lab --help",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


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
    result = scores.score(examples, predicted)
    if as_json:
        print(json.dumps(result))
    else:
        console.print(score_table(predictions.stem, result, examples))


@app.command()
def predict(
    sentences: Annotated[Path, typer.Argument(help="A task CSV, or one sentence a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV to write.")],
    model: Annotated[str, typer.Option(help="A run's model/ folder or its MLflow run id.")],
    explain: Annotated[bool, typer.Option(help="Add the columns p_multiple and rules.")] = False,
) -> None:
    """Predict the statements of sentences with a saved model."""
    from stage_lab.corpus.task_csv import read_sentences, write_predictions
    from stage_lab.experiment.models import load_model

    # A first pass finds bad input before the slow part starts.
    total = sum(1 for _ in read_sentences(sentences))
    if output.exists() and output.samefile(sentences):
        raise StageLabError(f"{output}: this is the input; give -o another file")
    predictions = load_model(model).predict_stream(read_sentences(sentences))
    write_predictions(output, predictions, explain)
    console.print(f"Wrote {total} predictions to {output}")


def main() -> None:
    with one_line_errors():
        app()
