"""Show that ten times the pages take about ten times as long to read, in every format.

Usage: python experiments/bench_readers.py [PAGES] [--check] [--against CHECKOUT]

Times the way from bytes to sentences, or with --check to findings. Needs LibreOffice (soffice),
which saves the office formats. The times are CPU times, each the least of three rounds.
With --against, the longer PDFs are also read by the code in another checkout, for comparison.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from stage_lab.documents.document import Document
from stage_lab.documents.readers import read_document
from stage_lab.documents.sentences.passages import split_sentences

ROUNDS = 3
FACTOR = 10
LINES = [
    "Sie bekommen {n} Euro,",
    "wenn Sie keine Arbeit haben.",
    "Das Sozial-Amt prüft den Antrag {n} und schreibt Ihnen.",
    "Am Montag kauft Anna {n} Äpfel im Markt.",
]
ITEMS = ["Ihren Ausweis", "ein Foto"]
TAGGED = 'pdf:writer_pdf_Export:{"UseTaggedPDF":{"type":"boolean","value":"true"}}'
PDFS = ("pdf", "tagged.pdf")
READING = """
import pathlib, sys, time
from stage_lab.documents.readers import read_document
data = pathlib.Path(sys.argv[1]).read_bytes()
read_document(data, "a.pdf")
start = time.process_time()
read_document(data, "a.pdf")
print(time.process_time() - start)
"""


def page(number: int, suffix: str) -> str:
    texts = ["\n".join(LINES).format(n=number * 5 + row) for row in range(5)]
    if suffix != "html":
        title = f"{'# ' * (suffix == 'md')}Kapitel {number}"
        return "\n\n".join([title, *texts, "\n".join(f"- {item}" for item in ITEMS)]) + "\n\n"
    return (
        f'<h1 style="page-break-before: always">Kapitel {number}</h1>'
        + "".join("<p>{}</p>".format(text.replace("\n", "<br>")) for text in texts)
        + f"<ul>{''.join(f'<li>{item}</li>' for item in ITEMS)}</ul>"
        + "<table border=1><tr><td>Montag</td><td>Wir haben offen.</td></tr></table>"
    )


def save(folder: Path, sizes: list[int]) -> None:
    for size in sizes:
        for suffix in ("txt", "md", "html"):
            text = "".join(page(number, suffix) for number in range(size))
            head = '<!doctype html><meta charset="utf-8">' * (suffix == "html")
            (folder / f"{size}.{suffix}").write_text(head + text, encoding="utf-8")
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    office += ["--infilter=HTML (StarWriter)", "--convert-to"]
    for target in ("odt", "docx", "pdf", f"tagged.{TAGGED}"):
        command = [*office, target, *(f"{size}.html" for size in sizes)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def seconds(path: Path, work: Callable[[Document], Iterable[object]], repeats: int) -> float:
    data = path.read_bytes()
    start = time.process_time()
    for _ in range(repeats):
        list(work(read_document(data, path.name)))
    return (time.process_time() - start) / repeats


def reading_seconds(path: Path, checkout: Path) -> float:
    command = [sys.executable, "-c", READING, path]
    return float(subprocess.run(command, cwd=checkout, check=True, capture_output=True).stdout)


def compare(path: Path, other: Path) -> None:
    own = Path(__file__).parents[1]
    rounds = [(reading_seconds(path, own), reading_seconds(path, other)) for _ in range(ROUNDS)]
    here, there = map(min, zip(*rounds, strict=True))
    print(f"{path.name}  here: {here:.3f} s  there: {there:.3f} s  ratio {here / there:.2f}")


def main(pages: int, check: bool, against: Path | None) -> None:
    work: Callable[[Document], Iterable[object]] = split_sentences
    if check:
        import stage_lab

        work = stage_lab.load().findings
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder), [pages, FACTOR * pages])
        for suffix in ("txt", "md", "html", "docx", "odt", *PDFS):
            short, long = (Path(folder, f"{size}.{suffix}") for size in (pages, FACTOR * pages))
            seconds(short, work, 1)  # Imports the reader.
            # Both sides of a round take as long, so that other load meets them alike.
            rounds = [(seconds(short, work, FACTOR), seconds(long, work, 1)) for _ in range(ROUNDS)]
            few, many = map(min, zip(*rounds, strict=True))
            print(
                f"{suffix:10}  {pages} pages: {few:.3f} s  {FACTOR * pages} pages: {many:.3f} s  "
                f"ratio {many / few:.1f}"
            )
        if against:
            for suffix in PDFS:
                compare(Path(folder, f"{FACTOR * pages}.{suffix}"), against)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("pages", type=int, nargs="?", default=20)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--against", type=Path)
    main(**vars(parser.parse_args()))
