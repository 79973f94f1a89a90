"""`stage-lab compare`."""

import logging
import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from stage_lab.cli.options import ForceOption
from stage_lab.errors import StageLabError, require_one_of
from stage_lab.support.outputs import Output, guarded

log = logging.getLogger(__name__)
app = typer.Typer()


@app.command()
def compare(
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="Prediction files, folders or run ids. Default: all MLflow runs."),
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(help="The score to rank by. Default: mae, or the first of --metrics."),
    ] = None,
    models: Annotated[str, typer.Option(help="The rows to show, as in rules,light.")] = "",
    metrics: Annotated[str, typer.Option(help="The columns to show, as in mae,chrf.")] = "",
    against: Annotated[
        str | None, typer.Option(help="The model or run to test against. Default: the best.")
    ] = None,
    protocol: Annotated[str | None, typer.Option(help="Show only this protocol.")] = None,
    experiment: Annotated[str | None, typer.Option(help="Take this MLflow experiment.")] = None,
    gold: Annotated[Path | None, typer.Option(help="Labels for files of your own data.")] = None,
    paper: Annotated[
        str | None, typer.Option(help="Print the table of klartextcoders or fright instead.")
    ] = None,
    by: Annotated[
        str, typer.Option(help="Print the score by construction, overlap or any column instead.")
    ] = "",
    probes: Annotated[bool, typer.Option(help="Print the results of `probe` instead.")] = False,
    format: Literal["table", "markdown", "csv", "latex"] = "table",
    label: Annotated[str, typer.Option(help="The label of a LaTeX or Markdown table.")] = "",
    figures: Annotated[
        Path | None, typer.Option(help="Also fill a folder with each plot as PDF, SVG and CSV.")
    ] = None,
    html: Annotated[Path | None, typer.Option(help="Also write a page with plots.")] = None,
    speeds: Annotated[Path | None, typer.Option(help="`bench --json` output to plot.")] = None,
    sentences: Annotated[Path | None, typer.Option(help="Also write each answer as CSV.")] = None,
    force: ForceOption = False,
) -> None:
    """Rank runs or prediction files, and test whether the lead is real."""
    from stage_lab.lab.comparison import leaderboard, output, report
    from stage_lab.lab.comparison.probe_results import probe_tables, read_probes
    from stage_lab.lab.comparison.sources import NothingScored
    from stage_lab.lab.comparison.speeds import read_speeds
    from stage_lab.lab.display.tables import to_csv
    from stage_lab.metrics.scores import METRICS

    sources, rows, columns = sources or [], _listed(models), _listed(metrics.lower())
    for name in columns:
        require_one_of(METRICS, "metric", name)
    if not re.fullmatch(r"[\w:.-]*", label, re.ASCII):
        raise StageLabError(f"--label {label}: use only letters, digits and :.-_, as in tab:main")
    if speeds and not (html or figures):
        log.warning("only plots show --speeds; add --html FILE or --figures FOLDER")
    inputs = [Path(given).expanduser() for given in (*sources, gold, speeds) if given]
    with guarded(
        Output(figures, "the figures of a comparison", is_folder=True),
        Output(html, "a comparison page"),
        Output(sentences, "the answers of a comparison"),
        inputs=inputs,
        force=force,
    ):
        metric = next(iter(columns), "mae") if metric is None else metric
        boards, probed, unscored = [], [], None
        try:
            boards = leaderboard.compare(
                sources, metric, against, protocol, gold, experiment, rows, _listed(by.lower())
            )
        except NothingScored as error:
            unscored = error
        if probes or html or figures or unscored:
            entries = [entry for b in boards for model in b.models for entry in model.entries]
            probed = read_probes(sources, experiment, rows, entries)
        if unscored and (not probed or paper or by or sentences):
            raise unscored
        if probes and not probed:
            raise StageLabError("none of these models was probed; run `stage-lab probe MODEL`")
        tables = [report.paper_table(boards, paper)] if paper else []
        tables += output.kinds_tables(boards) + (probe_tables(probed) if probes or unscored else [])
        if tables:
            output.print_tables(tables, format, label)
        else:
            output.print_boards(boards, format, columns, label)
        timed = read_speeds(boards, sources, speeds) if html or figures else {}
        if figures:
            output.write_figures(boards, figures, timed, probed)
        if html:
            from stage_lab.lab.comparison.page import render_page

            output.write(html, render_page(boards, timed, probed))
        if sentences:
            # Without the byte order mark, Excel garbles umlauts.
            records = [record for board in boards for record in report.sentence_records(board)]
            output.write(sentences, "\ufeff" + to_csv(records))


def _listed(names: str) -> list[str]:
    """A comma within brackets belongs to a name, as in "light (trained on a.csv, version 1f)"."""
    parts = re.split(r",(?![^(\[]*[)\]])", names)
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))
