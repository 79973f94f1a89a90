"""Commands for those who label more sentences."""

import json
import math
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from stage_lab.cli.options import ForceOption, ModelOption, TrustOption, spare_the_processor
from stage_lab.errors import StageLabError
from stage_lab.support.outputs import Output, guarded
from stage_lab.support.terminal import console

app = typer.Typer(help="Pick sentences to label, collect labels, audit them.", no_args_is_help=True)

LabelFiles = Annotated[
    list[Path], typer.Argument(help="Label Studio exports (.json), filled sheets or task files.")
]


@app.command()
def pick(
    documents: Annotated[list[Path], typer.Argument(help="Documents, folders or task CSVs.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .json for Label Studio, or an .xlsx.")
    ],
    number: Annotated[int, typer.Option("--number", "-n", min=1, max=10_000)] = 20,
    skip: Annotated[
        list[Path] | None, typer.Option(help="A file of sentences picked or labelled before.")
    ] = None,
    suggest: Annotated[bool, typer.Option(help="Fill in the model's answers to confirm.")] = False,
    model: ModelOption = None,
    trust: TrustOption = False,
    force: ForceOption = False,
) -> None:
    """Choose the sentences that the model is least sure of and that are unlike each other."""
    spare_the_processor(model)
    from stage_lab.lab.labelling import label_studio, picking
    from stage_lab.lab.labelling.collecting import phrases_in
    from stage_lab.lab.labelling.pool import read_pool
    from stage_lab.lab.labelling.spreadsheet import write_sheet, write_suggestions
    from stage_lab.predictors.saved.loading import BUNDLED_MODEL, load_model
    from stage_lab.support.cache import caching_disabled

    _require_ending(output, "-o", ".json", ".xlsx")
    config = output.with_suffix(".xml") if output.suffix.lower() == ".json" else None
    written = Output(output, "sentences to label"), Output(config, "a labelling config")
    with guarded(*written, inputs=[*documents, *(skip or ())], force=force), caching_disabled():
        pool = read_pool(documents, [phrase for path in skip or () for phrase in phrases_in(path)])
        picked = picking.pick(load_model(model or BUNDLED_MODEL, trust), pool, number)
        if config:
            label_studio.write_tasks(output, config, picked, suggest)
        elif suggest:
            write_suggestions(output, picked)
        else:
            write_sheet(output, [(example.sentence, "") for example in picked])
    also = f", and their labelling config to {config}" if config else ""
    console.print(f"Wrote {len(picked)} of {len(pool)} sentences to {output}{also}")


@app.command()
def collect(
    files: LabelFiles,
    output: Annotated[Path, typer.Option("--output", "-o", help="The task CSV to write.")],
    disputes: Annotated[
        Path | None, typer.Option(help="Also write the disagreements as an .xlsx to fill in.")
    ] = None,
    settled: Annotated[
        list[Path] | None, typer.Option(help="Labels that overrule the others.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Write the labels that nobody disputes as a task file, and list the rest."""
    from stage_lab.corpus.task_csv import write_examples
    from stage_lab.lab.labelling import collecting
    from stage_lab.lab.labelling.spreadsheet import write_sheet

    _require_ending(output, "-o", ".csv")
    _require_ending(disputes, "--disputes", ".xlsx")
    written = Output(output, "collected labels"), Output(disputes, "disputes to settle")
    with guarded(*written, inputs=[*files, *(settled or ())], force=force):
        agreed, disputed = collecting.collect(*map(collecting.read_labels, (files, settled or ())))
        rows = []
        for group in disputed:
            sentence, answers = group[0].sentence, list(map(collecting.describe, group))
            console.print(f"{sentence.id}: {sentence.phrase}", *answers, sep="\n  ")
            rows.append((sentence, "\n".join(answers)))
        if rows and disputes:
            write_sheet(disputes, rows)
        if agreed:
            write_examples(output, agreed)
    if rows:
        step = f"Fill in {disputes}" if disputes else "Get a sheet with --disputes, fill it in"
        console.print(f"Left out {len(rows)} disputed sentences. {step} and give it as --settled.")
    if not agreed:
        raise StageLabError(f"{output}: not written, as every sentence is disputed; settle some")
    console.print(f"Wrote {len(agreed)} sentences to {output}")


@app.command()
def agree(
    files: LabelFiles,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure how far labellers agree on the counts and the spans, with intervals."""
    from stage_lab.lab.display.tables import Cell, Table
    from stage_lab.lab.labelling import collecting

    labels = collecting.read_labels(files)
    scores = collecting.agreement(labels)
    labellers = Counter(label.labeller for group in labels.values() for label in group)
    if as_json:
        estimates = {name: estimate and asdict(estimate) for name, estimate in scores.items()}
        print(json.dumps({"labellers": labellers} | estimates))
        return
    rows: list[list[Cell]] = [
        [name, e.value, f"[{e.low:.3f}, {e.high:.3f}]", e.sentences] if e else [name, *[None] * 3]
        for name, e in scores.items()
    ]
    notes = [f"{name}: {size} labels" for name, size in sorted(labellers.items())]
    if None in scores.values():
        notes.append("Alpha needs two different counts, and span scores need spans from two.")
    console.print(Table("Agreement", ["", "value", "95% interval", "sentences"], rows, notes))


@app.command()
def audit(
    run: Annotated[str, typer.Argument(help="The folder or id of a run with protocol=cv.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The .xlsx. The plot goes beside it as .png.")
    ] = Path("audit.xlsx"),
    number: Annotated[
        int | None, typer.Option("--number", "-n", min=1, help="Default: a tenth of the rows.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Write the likeliest wrong labels as a sheet, and plot how the labels drift."""
    from stage_lab.lab.display.tables import Table
    from stage_lab.lab.labelling import audit

    _require_ending(output, "-o", ".xlsx")
    plot = output.with_suffix(".png")
    with guarded(Output(output, "labels to check"), Output(plot, "a plot of drift"), force=force):
        entry = audit.read_run(run)
        doubts, drift = audit.doubts(entry), audit.drift(entry)
        chosen = doubts[: number or math.ceil(len(doubts) / 10)]
        audit.write_doubts(output, chosen)
        drift.write(plot)
    title = "Label minus expected count, with its 95% interval"
    console.print(Table(title, audit.Batch._fields, drift.rows))
    console.print(
        f"\nWrote the {len(chosen)} least likely of {len(doubts)} labels to {output}, and the "
        f"drift to {plot}. Fill in the right counts, and give the sheet to `collect` as --settled."
    )


def _require_ending(path: Path | None, option: str, *endings: str) -> None:
    if path and path.suffix.lower() not in endings:
        raise StageLabError(f"{path}: give {option} a name that ends in {' or '.join(endings)}")
