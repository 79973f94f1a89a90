"""The `stage-lab` command. Each subcommand imports what it needs, so that --help is quick."""

from typing import Annotated, Any

import typer

from stage_lab import __version__
from stage_lab.cli import annotate, compare, models, researchers, runs, writers
from stage_lab.support.terminal import one_line_errors

app = typer.Typer(
    help="Statement segmentation in German Easy Language. To train: python -m stage_lab --help",
    no_args_is_help=True,
    add_completion=False,
)
AUDIENCES = {
    "For researchers": (compare, runs, researchers),
    "For users of a saved model": (models,),
    "For writers of Easy Language": (writers,),
}
for audience, modules in AUDIENCES.items():
    for module in modules:
        for command in module.app.registered_commands:
            command.rich_help_panel = audience
        app.add_typer(module.app)
app.add_typer(annotate.app, name="annotate", rich_help_panel="For researchers")


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"stage-lab {__version__}")
        raise typer.Exit


def _without_types_of_flags(command: Any) -> Any:
    """typer would print <bool> after each, as if it took a value."""
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for subcommand in getattr(command, "commands", {}).values():
        _without_types_of_flags(subcommand)
    return command


def main() -> None:
    with one_line_errors():
        _without_types_of_flags(typer.main.get_command(app))()
