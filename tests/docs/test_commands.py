"""Every command in a ```sh block of the docs works, as far as the sample can show."""

import socket

import pytest
from documented_commands import ROOT, Reader, lines_of, save_files_of

from stage_lab.backends.spacy_pipelines import pipeline_folder

# This guide's steps build on each other, so it has a test of its own.
PAGES = [ROOT / "README.md", *sorted({*(ROOT / "docs").glob("*.md")} - {ROOT / "docs/own-data.md"})]
LINES = {line: page for page in PAGES for line in lines_of(page.read_text("utf-8"))}


@pytest.fixture
def reader(tmp_path, shrink, monkeypatch):
    for name in ("de_core_news_sm", "de_core_news_md"):
        pipeline_folder(name)
    # The docs name servers and downloads.
    for owner, name in ((socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("it went online"))
    monkeypatch.setattr("stage_lab.augment.unlabelled.everyday.SENTENCES", 200)
    return Reader(tmp_path, shrink)


@pytest.mark.slow
@pytest.mark.parametrize("line", LINES, ids=lambda line: f"{LINES[line].name}: {line[:60]}")
def test_a_documented_command_works(line, reader, tmp_path, monkeypatch):
    page = LINES[line].read_text("utf-8")
    if "--config-dir" in line:
        save_files_of(page, tmp_path)
        monkeypatch.syspath_prepend(tmp_path)
    reader.follow(line)


def test_the_readme_has_commands_for_both_programs():
    lines = "\n".join(lines_of(PAGES[0].read_text("utf-8")))
    assert "python -m stage_lab" in lines and "stage-lab check" in lines


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("python -m stage_lab model=forest", "unknown model"),
        ("python -m stage_lab model=NAME sede=1", "unknown setting"),
        ("python -m stage_lab model=light model.epochs=many", "model.epochs"),
        ("python -m stage_lab model=rf_dep model.classifier=svm", "svm has no parameter"),
        ("python -m stage_lab -m model=light model.epochs=0,1", "model.epochs"),
        ("python -m stage_lab search=rf protocol=final", "frozen configs"),
        ("python -m stagelab", "unknown module"),
        ("stagelab check a.txt", "no program"),
        ("stage-lab chekc a.txt", "chekc"),
        ("echo Ja | stage-lab check --format pdf", "pdf"),
        ("stage-lab serve --prot 1", "--prot"),
        ("stage-lab compare a.csv b.csv --gold c.csv --metric speed", "unknown metric"),
        ("stage-lab compare experiments/resluts", "has no experiments"),
        ("pip install '.[onxx]'", "no such extra"),
        ("make tset", "no target"),
        ("echo 'Ja", "no valid shell"),
    ],
)
def test_a_wrong_command_is_caught(reader, line, message):
    with pytest.raises(Exception, match=message):
        reader.follow(line)
