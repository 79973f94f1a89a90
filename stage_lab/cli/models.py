"""Commands for those who put a saved model to work."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from stage_lab.cli.options import ForceOption, ModelOption, TrustOption, spare_the_processor
from stage_lab.errors import StageLabError
from stage_lab.support.outputs import Output, guarded
from stage_lab.support.terminal import console, notices

app = typer.Typer()


@app.command()
def predict(
    sentences: Annotated[Path, typer.Argument(help="A task CSV, or one sentence a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV to write.")],
    model: ModelOption = None,
    explain: Annotated[bool, typer.Option(help="Add probabilities and rules.")] = False,
    trust: TrustOption = False,
    force: ForceOption = False,
) -> None:
    """Predict the statements of sentences with a saved model."""
    from stage_lab.corpus.task_csv import read_sentences, write_predictions
    from stage_lab.files import is_stream
    from stage_lab.predictors.saved.loading import BUNDLED_MODEL, load_model
    from stage_lab.support.text.blanks import predict_word_by_word

    with guarded(Output(output, "predictions"), inputs=[sentences], force=force):
        # A quick pass finds bad input before the slow part starts. A pipe can be read only once.
        if not is_stream(sentences):
            for _ in read_sentences(sentences):
                pass
        predictor = load_model(model or BUNDLED_MODEL, trust)
        predictions = predict_word_by_word(predictor.predict_stream, read_sentences(sentences))
        total = write_predictions(output, predictions, explain, leave_empty=True)
    (notices if is_stream(output) else console).print(f"Wrote {total} predictions to {output}")


@app.command()
def export(
    model: Annotated[str, typer.Argument(help="A model's name, folder or MLflow run id.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    force: ForceOption = False,
) -> None:
    """Copy a model with a card, ready for Hugging Face. Torch networks become int8 ONNX."""
    from stage_lab.predictors.saved.export import export_model

    folder = Output(output, "an exported model", is_folder=True, is_model=True)
    with guarded(folder, inputs=[model], force=force):
        agreement = export_model(model, output)
    console.print(
        f"Wrote {output}. It annotates {agreement:.1%} of the sample as the original does."
    )


@app.command()
def stats(
    files: Annotated[list[Path], typer.Argument(help="Documents or task CSVs.")],
    model: ModelOption = None,
    lines: Annotated[bool, typer.Option(help="No sentence runs on to the next line.")] = False,
    paired: Annotated[
        bool, typer.Option(help="Compare outputs with their source, the first file.")
    ] = False,
    per_line: Annotated[
        Path | None, typer.Option(help="Also write each line's figures as CSV.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Also write a .png, .svg or .pdf.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    trust: TrustOption = False,
    force: ForceOption = False,
) -> None:
    """Measure how many statements the sentences of texts hold, with intervals."""
    spare_the_processor(model)
    from stage_lab.lab.measure.stats import statement_stats
    from stage_lab.lab.measure.stats_report import stats_tables, write_lines

    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise StageLabError(f"{plot}: end the plot's name in .png, .svg or .pdf")
    outputs = Output(plot, "a plot"), Output(per_line, "the figures of each line")
    with guarded(*outputs, inputs=files, force=force):
        result = statement_stats(*files, model=model, lines=lines, paired=paired, trust=trust)
        if plot:
            from stage_lab.lab.measure.stats_plot import plot_of

            plot_of(result).write(plot)
        if per_line:
            write_lines(result, per_line)
    if as_json:
        figures = {key: getattr(result, key) for key in ("texts", "difference", "differences")}
        print(json.dumps(figures, default=asdict))
    else:
        console.print(*stats_tables(result, model in (None, "student")), soft_wrap=False)
