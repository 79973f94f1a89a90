"""Commands for writers of Easy Language."""

import dataclasses
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from stage_lab.advice.levels import Level
from stage_lab.cli.options import ForceOption, ModelOption, TrustOption, spare_the_processor
from stage_lab.errors import StageLabError
from stage_lab.support.terminal import console

app = typer.Typer()

LevelOption = Annotated[
    Level | None,
    typer.Option(
        case_sensitive=False,
        help="Show issues from this level up. Default: stage-lab.toml's, or consider.",
    ),
]


@app.command()
def check(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            help="Folders, or text, Markdown, HTML, .docx, .odt or PDF files; - for standard input."
        ),
    ] = None,
    model: ModelOption = None,
    max_statements: Annotated[
        int | None, typer.Option(min=1, help="Allow so many. Default: stage-lab.toml's, or 1.")
    ] = None,
    output: Annotated[
        Literal["text", "json", "html", "csv", "docx"] | None,
        typer.Option("--format", help="Default: by the ending of -o, or else text."),
    ] = None,
    language: Annotated[
        Literal["en", "de"] | None,
        typer.Option(help="That of the report. Default: the system's for HTML and Word, else en."),
    ] = None,
    trust: TrustOption = False,
    level: LevelOption = None,
    target: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Write the report to this file."),
    ] = None,
    whole_page: Annotated[
        bool, typer.Option("--whole-page", help="Check a web page's navigation and the like too.")
    ] = False,
    force: ForceOption = False,
    fix: Annotated[
        bool,
        typer.Option(
            "--fix",
            help="Make -o a copy of one file with the sure fixes, which change neither meaning nor "
            "grammar. Suggestions are only shown, for you to accept.",
        ),
    ] = False,
    select: Annotated[
        list[str] | None, typer.Option(help="Only these rules, parted by commas; or statements.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(help="Not these rules.")] = None,
) -> None:
    """Check texts by the rules of Easy Language. Exit status: 0 clean, 1 findings, 2 error."""
    spare_the_processor(model)
    from stage_lab.advice.settings import Settings
    from stage_lab.checker.checker import Checker
    from stage_lab.checker.cores import usable_cores
    from stage_lab.checker.reports.check import check_files
    from stage_lab.checker.reports.destination import format_of
    from stage_lab.checker.reports.file_checks import FileChecks
    from stage_lab.checker.reports.folders import STANDARD_INPUT
    from stage_lab.checker.reports.wording import system_language

    if not files and sys.stdin.isatty():
        raise StageLabError("nothing to check; name a file, as in: stage-lab check text.docx")
    selected, ignored = _rule_ids(select, "--select"), _rule_ids(ignore, "--ignore")

    def overrides(settings: Settings) -> Settings:
        return dataclasses.replace(
            settings,
            level=level or settings.level,
            max_statements=max_statements or settings.max_statements,
            select=selected or settings.select,
            ignore=ignored + (() if selected else settings.ignore),
        )

    target = None if target == Path("-") else target
    if fix and (output or not target or not files or len(files) > 1 or files == [STANDARD_INPUT]):
        raise StageLabError("--fix copies one file, as in: stage-lab check a.docx --fix -o b.docx")
    if fix and target:
        output = "docx" if target.suffix.lower() == ".docx" else "text"
    output = output or format_of(target)
    # Programs read the other formats, and rely on their words.
    language = language or (system_language() if output in ("html", "docx") else "en")
    cores = usable_cores() if model is None else 1  # Another model may have threads of its own.
    checks = FileChecks(lambda: Checker.load(model, trust), language, overrides, whole_page, cores)
    if fix and files and target:
        from stage_lab.checker.reports.fixing import fix_file

        raise typer.Exit(fix_file(Path(files[0]), target, checks, force))
    raise typer.Exit(check_files(files or [STANDARD_INPUT], checks, output, target, force))


def _rule_ids(options: list[str] | None, name: str) -> tuple[str, ...]:
    from stage_lab.advice.rule_book import named

    return tuple(named(",".join(options or ()).replace(",", " ").split(), name))


@app.command()
def rules(
    id: Annotated[str | None, typer.Argument(help="Describe this rule, with examples.")] = None,
    language: Annotated[Literal["en", "de"], typer.Option(help="That of the text.")] = "en",
) -> None:
    """List the checker's rules, or describe one."""
    from stage_lab.advice import rule_book, rule_list

    if id is None:
        for rule in rule_book.rules().values():
            group = f" ({rule.group})" if rule.group else ""
            console.print(f"{rule.id:20}{rule.level:10}{rule.name.said_in(language)}{group}")
        return
    for name in sorted(rule_book.named([id], "rules")):
        console.print(*rule_list.description(rule_book.rules()[name], language), "", sep="\n")


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    model: ModelOption = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A further name that browsers may use for it.")
    ] = None,
    trust: TrustOption = False,
    level: LevelOption = None,
    languagetool: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Your LanguageTool server, to add its matches."),
    ] = None,
) -> None:
    """Run a local editor that advises as you write, a JSON API and LanguageTool's protocol."""
    spare_the_processor(model)
    from stage_lab.checker.server.serve import serve

    serve(model, host, port, allow_host or (), trust, level, languagetool)
