import json
import re
import subprocess
import sys
import unicodedata
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner
from writer_files import docx, paragraph

import stage_lab
from stage_lab.backends import dependency
from stage_lab.checker.checker import Checker
from stage_lab.checker.reports.wording import WORDING
from stage_lab.cli import app
from stage_lab.documents.sentences.spelling import corpus_spelling
from stage_lab.errors import StageLabError
from stage_lab.predictors.base import Predictor
from stage_lab.types import Annotation

LONG = "Am Montag kauft Anna im Markt einen roten Schal."
SHORT = "Anna kauft einen Schal."
TWO_LINES = "Die Fahrerinnen warten vor dem Rathaus,\nweil die Tür für alle zu ist."


@pytest.fixture(scope="module")
def model():
    return stage_lab.load()


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Run `stage-lab check` on files given by their content."""
    monkeypatch.chdir(tmp_path)

    def check(files, *options, stdin=None):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        arguments = ["check", *files, *options]
        return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)

    return check


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def words(source, statements):
    return [" ".join(source[a:b] for a, b in ranges).split() for ranges in statements]


def test_flags_one_sentence_and_passes_the_other(model):
    text = f"{LONG} {SHORT}"
    flagged, passed = model.analyze(text)
    assert flagged.flagged and flagged.count == len(flagged.statements) > 1
    assert all(
        set(statement) < set(LONG[:-1].split()) for statement in words(text, flagged.statements)
    )
    assert (passed.text, passed.count, passed.statements) == (SHORT, 1, ())
    assert (passed.flagged, passed.line, passed.column) == (False, 1, len(LONG) + 2)
    assert min(flagged.confidence, passed.confidence) > 0.5


def test_headings_and_fragments_count_zero(model, tmp_path):
    (tmp_path / "a.md").write_text(f"# {LONG}\n\nEin roter Schal und eine blaue Mütze\n", "utf-8")
    found = model.analyze_file(tmp_path / "a.md")
    assert [(f.count, f.flagged, f.confidence) for f in found] == [(0, False, None)] * 2


@pytest.mark.parametrize(
    "disguise",
    [
        lambda text: text.replace("Rathaus", "Rat·haus"),
        lambda text: text.replace("Rathaus", "Rat·Haus"),
        lambda text: text.replace("rinnen", "r*innen"),
        lambda text: text.replace("rinnen", "r:innen"),
        lambda text: text.replace("warten", "war\u00adten"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", " \u200b "),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("\n", "\r\n"),
    ],
)
def test_spelling_changes_neither_verdict_nor_place(model, disguise):
    [clean], [found] = model.analyze(TWO_LINES), model.analyze(text := disguise(TWO_LINES))
    assert clean.flagged
    assert (found.text, found.count, found.confidence) == (text, clean.count, clean.confidence)
    spelled = [list(filter(None, map(corpus_spelling, s))) for s in words(text, found.statements)]
    assert spelled == words(TWO_LINES, clean.statements)


@dataclass
class EveryOtherWord(Predictor):
    def predict(self, sentences):
        self.seen_ = sentences
        sizes = [len(sentence.tokens) for sentence in sentences]
        return [Annotation(2, (tuple(range(0, n, 2)), tuple(range(1, n, 2)))) for n in sizes]


NOUNS = ["Rat·haus", "Fahrer*innen", "Tu\u0308r", "Haus\u00admeister", "„Brot“", "😀Obst", "Öl,"]
BLANKS = [" ", "  ", "\u00a0", " \u200b ", "\t", ",\r\n", ", \n "]


@settings(max_examples=40)
@given(st.lists(st.lists(st.tuples(*map(st.sampled_from, (BLANKS, NOUNS)))), min_size=1))
def test_every_offset_slices_the_right_words(sentences):
    text = "\r\n".join("Wir haben" + "".join(map("".join, rest)) + "." for rest in sentences)
    predictor = EveryOtherWord()
    findings = Checker(predictor).analyze(text)
    assert len(findings) == len(sentences)
    lines = re.split("\r\n|\n", text)
    for finding, seen in zip(findings, predictor.seen_, strict=True):
        assert text[finding.start : finding.end] == finding.text
        for issue in finding.issues:
            assert [text[a:b] for a, b in issue.ranges] == finding.pieces(issue)[1::2]
        assert lines[finding.line - 1][finding.column - 1 :].startswith("Wir haben")
        for first, ranges in enumerate(finding.statements):
            expected = [t.strip("„“,.") for t in seen.tokens[first::2] if t != "\\newline"]
            assert [corpus_spelling(text[a:b]) for a, b in ranges] == expected


def test_each_sentence_is_parsed_once_and_never_stored(tmp_path, monkeypatch, model):
    pipeline = dependency.load_pipeline("de_core_news_md")
    parsed, pipe = [], pipeline.pipe
    monkeypatch.setattr(pipeline, "pipe", lambda texts: parsed.extend(texts) or pipe(texts))
    monkeypatch.setattr("stage_lab.support.cache.cache_folder", lambda: tmp_path)
    model.analyze(f"{LONG} {SHORT}")
    assert sorted(parsed) == [LONG, SHORT]
    assert not list(tmp_path.iterdir())


def test_terminal_report(check):
    result = check({"a.txt": f"Titel\n\n{SHORT} {TWO_LINES}", "b.txt": ""})
    assert result.exit_code == 2
    assert re.search(r"^a.txt:3:25: Split: .*\(\d statements, confidence \d\d%\)", result.stdout)
    assert "a.txt: Sentences: 2. Split: 1. Consider: 0." in result.stdout
    assert "b.txt: no readable text" in result.stderr
    assert "nicht allein Alkohol trinken" in result.stdout


def test_a_document_cannot_steer_the_terminal(check):
    result = check({"a.txt": TWO_LINES.replace("Tür", "\x1b[2J[red]Tür\u202e")})
    assert "[red]Tür" in result.stdout and not re.search("[\x1b\u202e]", result.stdout)


def test_exit_status(check):
    assert check({"a.txt": SHORT}).exit_code == 0
    assert check({"a.txt": "Es ist gut, zu lesen."}).exit_code == 1
    assert check({"a.txt": "Anna kauft einen roten Schal."}).exit_code == 0
    assert check({"a.txt": LONG}, "--max-statements", "6").exit_code == 0
    assert check({}, "-", stdin=LONG).exit_code == check({}, stdin=LONG).exit_code == 1


def test_json_is_the_same_for_every_format_and_from_python(check, model):
    page = f"<p>{LONG.replace('Anna', '<b>Ann&#97;</b>')}</p>"
    files = {"a.txt": LONG, "a.md": f"> {LONG}", "a.html": page, "a.docx": docx(paragraph(LONG))}
    text, markdown, html, word = rows(check(files, "--format", "json"))
    assert text == json.loads(json.dumps({"file": "a.txt", **model.analyze(LONG)[0].as_json()}))
    assert word == {**text, "file": "a.docx"}
    assert (markdown["text"], markdown["column"], html["text"], html["column"]) == (
        LONG,
        3,
        LONG,
        4,
    )
    expected = words(LONG, text["statements"])
    assert words(files["a.md"], markdown["statements"]) == expected
    assert words(page, html["statements"]) == [
        [w.replace("Anna", "Ann&#97;") for w in statement] for statement in expected
    ]


def test_bad_files_do_not_stop_the_others(check):
    files = {"a.pdf": b"%PDF-1.4", "b.docx": b"PK\x03\x04", "c.txt": LONG}
    result = check(files, "missing.txt", "--format", "json")
    assert result.exit_code == 2
    named = [line.split(": ")[1] for line in result.stderr.splitlines()]
    assert named == ["a.pdf", "b.docx", "missing.txt"]
    assert [row["file"] for row in rows(result)] == ["c.txt"]


@pytest.mark.parametrize("overlong", ["Wir " + "gehen und " * 200 + "stehen.", "A" * 5000 + "a."])
def test_an_overlong_sentence_is_reported_and_the_rest_checked(check, overlong):
    files = {"a.txt": f"{overlong}\n{SHORT}"}
    found = rows(check(files, "--format", "json"))
    assert [(row["count"], row["flagged"]) for row in found] == [(None, True), (1, False)]
    assert "a.txt:1:1: Split: Too long to check: This sentence is" in check(files).stdout


def test_html_report_in_german_keeps_markup_as_text(check):
    files = {"a&b.txt": f"{LONG}\n\n<img src=x> ist ein Bild, weil es bunt ist.", "b.pdf": b"%PDF-"}
    options = "--language", "de", "--ignore", "special_character"
    report = check(files, "--format", "html", *options).stdout
    assert '<html lang="de">' in report and "Aussagen" in report and "PDF-Datei ist" in report
    assert "a&amp;b.txt" in report and "&lt;img" in report
    assert "Am Montag" in report
    assert not re.search(r"<(img|script|link)|url\(|@import", report)


def test_both_languages_say_everything():
    fields = [{k: re.findall("{.*?}", text) for k, text in w.items()} for w in WORDING.values()]
    assert fields[0] == fields[1]


@dataclass
class CountOnly(Predictor):
    def predict(self, sentences):
        return [Annotation(3) for _ in sentences]


def test_a_model_that_only_counts(check, tmp_path):
    CountOnly().save(tmp_path / "counter")
    [row] = rows(check({"a.txt": SHORT}, "--model", "counter", "--format", "json"))
    assert (row["count"], row["statements"], row["confidence"]) == (3, [], None)
    for output in ("text", "html"):
        result = check(
            {"a.txt": SHORT}, "--model", "counter", "--format", output, "--level", "note"
        )
        assert result.exit_code == 1 and "3 statements" in result.stdout


def test_bad_arguments(model):
    with pytest.raises(StageLabError, match="no such model"):
        stage_lab.load("nowhere")
    with pytest.raises(StageLabError, match="1 or more"):
        model.analyze(SHORT, max_statements=0)


def test_spacy_component_keeps_the_tokens(model):
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.blank("de")
    text = f"{SHORT}\n{LONG}"
    tokens = [token.text for token in nlp(text)]
    nlp.add_pipe("stage_statements")
    doc = Doc(nlp.vocab).from_bytes(nlp(text).to_bytes())
    assert [token.text for token in doc] == tokens
    assert doc._.findings == model.analyze(text)
    assert [span.text for span in doc.spans["flagged"]] == [LONG]
    first = doc.spans["statements"][0]
    assert (first.text, first.label_, first.id_) == ("Am Montag", "1", "1")
    assert nlp("")._.findings == []


def test_a_place_survives_the_spacy_round_trip(model):
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.blank("de")
    placed = [replace(f, page=2, heading="Markt", part="text box") for f in model.analyze(SHORT)]
    nlp.add_pipe("stage_statements").checker = SimpleNamespace(analyze_many=lambda *_: [placed])
    assert Doc(nlp.vocab).from_bytes(nlp(SHORT).to_bytes())._.findings == placed


@pytest.mark.slow
def test_checking_imports_no_training_library(tmp_path):
    (tmp_path / "a.txt").write_text(LONG)
    program = """
import sys
import stage_lab
assert not {"numpy", "spacy", "rich"} & set(sys.modules)
from stage_lab.cli import main
try:
    main()
finally:
    assert not {"torch", "sklearn", "mlflow", "hydra", "fastapi"} & set(sys.modules)
"""
    command = [sys.executable, "-c", program, "check", "a.txt"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "")
    assert "a.txt: Sentences: 1." in result.stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Am Montag kauft Anna\nBrot und Milch."),
        ("a.html", "<p>Am Montag kauft Anna</p><p>Brot und Milch.</p>"),
        ("a.docx", docx(paragraph("Am Montag kauft Anna"), paragraph("Brot und Milch."))),
    ],
    ids=["text", "html", "docx"],
)
def test_a_line_without_a_verb_completes_the_sentence_above(check, name, content):
    [row] = rows(check({name: content}, "--format", "json"))
    assert (row["text"], row["flagged"]) == ("Am Montag kauft Anna\nBrot und Milch.", True)


@pytest.mark.parametrize(
    "text",
    [
        "So kauft Anna Brot\nAnna geht zum Bäcker.",
        "• Anna bringt ein Foto\nDanke und Tschüss.",
        "Anna kauft Brot\n\nMilch und Käse.",
        "Anna kauft Brot\nSeite 2",
    ],
)
def test_other_lines_stay_apart(model, text):
    assert len(model.analyze(text)) == 2
