"""The `stage-lab` command. Each subcommand imports what it needs, so that --help is quick."""

from typing import Annotated

import typer

from stage_lab import __version__
from stage_lab.cli import annotate, compare, models, probe, researchers, runs, writers
from stage_lab.support.terminal import one_line_errors

app = typer.Typer(
    help="Statement segmentation in German Easy Language. To train: python -m stage_lab --help",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(writers.app)
app.add_typer(models.app)
app.add_typer(compare.app)
app.add_typer(probe.app)
app.add_typer(researchers.app)
app.add_typer(annotate.app, name="annotate")
app.add_typer(runs.app)


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"stage-lab {__version__}")
        raise typer.Exit


def main() -> None:
    with one_line_errors():
        app()
