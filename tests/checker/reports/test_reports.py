"""`stage-lab check` with a model whose counts the tests decide."""

import csv
import html
import io
import json
import os
import re
import zipfile
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

import pytest
import yaml
from advice_stand_ins import with_scarf_rule
from rich.console import Console
from writer_files import docx, paragraph

from stage_lab.checker.checker import Checker
from stage_lab.checker.issues import Issue
from stage_lab.checker.reports import check as check_module
from stage_lab.checker.reports import file_checks, terminal_report
from stage_lab.checker.reports.checked_file import CheckedFile, Tally
from stage_lab.checker.reports.csv_report import csv_report
from stage_lab.checker.reports.html_report import html_report
from stage_lab.checker.reports.wording import WORDING
from stage_lab.documents.editing.blocks import blocks
from stage_lab.documents.readers import SUFFIXES, read_document
from stage_lab.predictors.base import Predictor
from stage_lab.types import Annotation

PLAIN = "Anna kauft einen Schal."
SPLIT = "Wenn Sie umziehen, müssen Sie sich ummelden."
CONSIDER = "Wir kaufen Brot, Milch und Käse."
NOTE = "Anna kauft einen roten Schal."
UNFLAGGED = "Anna liest, weil sie Zeit hat."
TERM = "Sie bekommen den blauen Parkausweis."
ANSWERS = {
    SPLIT: Annotation(2, ((1, 2), (3, 4, 5, 6))),
    CONSIDER: Annotation(3, ((2,), (3,), (5,))),
    NOTE: Annotation(2, ((0, 1, 4), (3,))),
    TERM: Annotation(2, ((0, 1, 4), (3,))),
}
ALL = "\n".join([PLAIN, NOTE, CONSIDER, SPLIT])
CELL = "<w:tbl><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>"
LETTER = docx(
    paragraph("Umzug", style="berschrift1"), paragraph(NOTE), CELL.format(paragraph(SPLIT))
)


@dataclass
class Scripted(Predictor):
    batches: list = field(default_factory=list)

    def predict(self, sentences):
        self.batches.append(len(sentences))
        return [ANSWERS.get(" ".join(s.tokens), Annotation(1, ())) for s in sentences]


@pytest.fixture
def models(monkeypatch):
    """Each model that was started."""
    models = []
    monkeypatch.setattr(
        Checker, "load", lambda *_: models.append(Scripted()) or Checker(models[-1])
    )
    return models


@pytest.fixture
def check(command, tmp_path, models, monkeypatch):
    def check(files, *arguments):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return command("stage-lab", "check", *arguments)

    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return check


def scripted_checks():
    return file_checks.FileChecks(lambda: Checker(Scripted()), "en")


def shown(result):
    return re.findall(r"^\S+:\d+:\d+: (\w+):", result.stdout, re.M)


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff")), delimiter=";"))


def visible(report):
    return html.unescape(re.sub(r"(?s)<(style|sup).*?</\1>|<[^>]*>", "", report))


def test_the_terminal_leads_with_reason_and_rewrite(check):
    result = check({"a.txt": ALL}, "a.txt")
    assert (result.returncode, shown(result)) == (1, ["Consider", "Split"])
    assert re.search(r"Suggestion: Sie ziehen um\?\n +Dann müssen Sie", result.stdout)
    assert "subordinate clause" in result.stdout
    assert NOTE not in result.stdout and "Notes not shown: 1." in result.stdout
    assert "a.txt: Sentences: 4. Split: 1. Consider: 1. Notes: 1." in result.stdout


@pytest.mark.parametrize(
    ("level", "levels"),
    [("split", []), ("Consider", ["Consider"]), ("note", ["Note", "Consider"])],
)
def test_a_level_sets_what_is_shown_and_what_fails(check, level, levels):
    result = check({"a.txt": f"{NOTE}\n{CONSIDER}"}, "a.txt", "--level", level)
    assert (shown(result), result.returncode) == (levels, int(bool(levels)))
    as_json = check({}, "a.txt", "--level", level, "--format", "json")
    assert (len(as_json.stdout.splitlines()), as_json.returncode) == (2, result.returncode)


@pytest.mark.parametrize("output", ["text", "json", "html", "csv"])
def test_what_is_shown_decides_the_status_whatever_the_model_counts(check, output):
    files = {"a.txt": f"{NOTE} {TERM}", "b.txt": UNFLAGGED}
    counted, parsed = (check(files, name, "--format", output) for name in files)
    assert (counted.returncode, parsed.returncode) == (0, 1)
    if output == "text":
        assert (shown(counted), shown(parsed)) == ([], ["Split"])
    if output == "json":
        assert not json.loads(parsed.stdout)["flagged"] and '"flagged": true' in counted.stdout


def test_an_accepted_sentence_never_fails(check):
    result = check({"a.txt": SPLIT, "stage-lab.toml": f'accepted = ["{SPLIT}"]'}, "a.txt")
    assert (result.returncode, shown(result)) == (0, []) and "Accepted: 1." in result.stdout
    as_json = check({}, "a.txt", "--level", "note", "--format", "json")
    assert as_json.returncode == 0 and json.loads(as_json.stdout)["flagged"]


def test_each_file_has_its_own_settings_and_the_flag_beats_them(check):
    files = {f"{folder}/a.txt": CONSIDER for folder in "xyz"}
    files |= {"x/stage-lab.toml": 'level = "split"', "y/stage-lab.toml": "level = split"}
    result = check(files, ".")
    [error] = result.stderr.splitlines()
    assert result.returncode == 2 and "y/a.txt" in error and "straight quotes" in error
    assert re.findall(r"^(\w)/a.txt:1:1", result.stdout, re.M) == ["z"]
    assert check({}, "x").returncode == 0
    assert check({}, "x", "--level", "consider").returncode == 1


@pytest.mark.parametrize(
    ("settings", "options", "expected"),
    [
        ('ignore = ["List"]', "", ["Split"]),
        ('ignore = ["list"]', "--ignore subordinate", []),
        ('ignore = ["list"]', "--select list,relative", ["Consider"]),
        ('select = ["statements"]', "--ignore list --ignore date", ["Split"]),
        ('[levels]\nlist = "split"\nsubordinate = "note"', "", ["Split"]),
        ("max_statements = 2", "", ["Consider"]),
        ("max_statements = 2", "--max-statements 1", ["Consider", "Split"]),
    ],
)
def test_settings_and_options_choose_rules_and_levels(check, settings, options, expected):
    files = {"a.txt": f"{CONSIDER}\n{SPLIT}", "stage-lab.toml": settings}
    result = check(files, "a.txt", *options.split())
    assert (shown(result), result.returncode) == (expected, int(bool(expected)))


def test_an_unknown_rule_is_refused_and_the_known_ones_are_listed(check, command):
    assert (
        "--ignore: there is no rule 'x'" in check({"a.txt": ALL}, "a.txt", "--ignore", "x").stderr
    )
    assert re.search(r"^list +consider +List", command("stage-lab", "rules").stdout, re.M)
    described = command("stage-lab", "rules", "list", "--language", "de").stdout
    assert "Aufzählung" in described and "[Ihren Ausweis, ein Foto" in described


def test_a_repeated_word_is_shown_once_but_json_has_every_place(check, tmp_path_factory):
    with with_scarf_rule(tmp_path_factory.mktemp("checks")):
        text = check({"a.txt": f"{PLAIN}\n{PLAIN}\nDer Schal ist da."}, "a.txt").stdout
        lines = check({}, "a.txt", "--format", "json").stdout
        rows = table(check({}, "a.txt", "--format", "csv").stdout)
    assert text.count("[scarf]") == len(rows) == 1 and "same words: 2." in text
    assert "Consider: 3." in text and lines.count('"rule": "scarf"') == 3


def test_an_issue_without_a_fix_shows_the_worked_example(check):
    assert "→ Manche Menschen" in check({"a.txt": "Wir suchen einen Mann, der kocht."}, ".").stdout
    assert "Manche Menschen" in visible(check({}, ".", "--format", "html").stdout)


def sign_off(report):
    """Each rule's caveat and its two counts, in the table's order."""
    row = r'<code class="place">(\w+)</code>(.*?)</td>\s*<td>(.*?)</td><td>(.*?)</td>'
    return {rule: tuple(map(visible, cells)) for rule, *cells in re.findall(row, report)}


def test_the_html_report_signs_off_each_rule_in_the_systems_language(check, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    report = check({"a.txt": ALL}, "a.txt", "--format", "html", "--ignore", "list").stdout
    rows = sign_off(report)
    assert (rows["subordinate"], rows["adjective"]) == (("", "1", "0"), ("", "0", "1"))
    assert next(iter(rows.items())) == ("list", ("Nicht geprüft", "–", "–"))
    assert rows["relative"] == ("", "0", "0") and "Redewendungen" in report


@pytest.mark.parametrize(
    ("settings", "rule", "caveat"),
    [
        ("max_statements = 2", "subordinate", "up to 2 statements allowed"),
        ("max_words = 30", "long_sentence", "up to 30 words allowed"),
        ("max_letters = 30", "long_word", "up to 30 letters allowed"),
        (f'accepted = ["{SPLIT}"]', "subordinate", "1 in accepted sentences"),
        ('ignore = ["subordinate"]', "subordinate", "not checked in every file"),
    ],
)
def test_a_silenced_rule_is_not_ticked_with_0(check, settings, rule, caveat):
    files = {"x/a.txt": SPLIT, "x/stage-lab.toml": settings, "b.txt": PLAIN}
    rows = sign_off(check(files, ".", "--format", "html", "--ignore", "passive").stdout)
    assert (rows[rule], rows["genitive"]) == ((caveat, "–", "–"), ("", "0", "0"))
    assert next(iter(rows)) == "passive" and list(rows).index(rule) < list(rows).index("too_long")


def test_a_sentence_has_one_card_that_underlines_only_words(check, tmp_path_factory):
    files = {"a.txt": "Anna lacht laut, weil der Schal passt.\nDer Schal ist rot."}
    with with_scarf_rule(tmp_path_factory.mktemp("checks")):
        result = check(files, "a.txt")
        report = check({}, "a.txt", "--format", "html").stdout
    assert shown(result) == ["Split"] and result.stdout.count("Anna lacht laut, weil") == 1
    order = ["Split: Subordinate clause “weil", "▌ Anna lacht", "\n    Consider: "]
    assert sorted(order, key=result.stdout.index) == order
    [card] = re.findall("(?s)<article.*?</article>", report)
    assert re.findall("<mark.*?>(.*?)</mark>", card) == ["Schal"] and "whole split" in card
    assert re.findall('class="issue (\\w+)', card) == ["split", "consider"]


def test_minor_issues_stand_in_their_sentences_card(check):
    files = {"a.txt": f"{PLAIN} {SPLIT}"}
    report = check(files, "a.txt", "--format", "html").stdout
    [card] = re.findall("(?s)<article.*?</article>", report)
    assert "One sentence per line" in card.partition("Minor findings (1)")[2]


@pytest.mark.parametrize(("sure", "grade"), [(True, "Sure fix"), (False, "Suggestion")])
def test_each_report_tells_a_sure_fix_from_a_suggestion(sure, grade):
    [finding] = Checker(Scripted()).analyze(SPLIT)
    finding = replace(finding, issues=(replace(finding.issues[0], sure=sure),))
    files = [CheckedFile("a.txt", "a.txt", [finding], Tally.of([finding]))]
    assert f"{grade}: Sie ziehen um?" in next(terminal_report.report(files, False, "en")).plain
    assert f"{grade}: Sie ziehen um?" in visible(html_report(files, "en"))
    assert table(csv_report(files, "en").decode())[0]["Kind of fix"] == grade


def test_every_report_names_heading_and_part(check):
    row = json.loads(check({"a.docx": LETTER}, "a.docx", "--format", "json").stdout.splitlines()[2])
    assert (row["page"], row["heading"], row["part"]) == (None, "Umzug", "table")
    assert "under “Umzug”, in a table" in check({}, "a.docx").stdout
    report = visible(check({}, "a.docx", "--format", "html").stdout)
    assert "under “Umzug”, in a table" in report and "Line " not in report
    row = table(check({}, "a.docx", "--format", "csv").stdout)[0]
    assert (row["Heading"], row["Part"], row["Line"]) == ("Umzug", "in a table", "")


def test_a_word_file_gives_its_page(check):
    turned = paragraph("<w:r><w:lastRenderedPageBreak/></w:r>", SPLIT)
    assert "\n    Page 2\n" in check({"a.docx": docx(paragraph(PLAIN), turned)}, "a.docx").stdout


@pytest.mark.parametrize("output", ["text", "json", "html", "csv", "docx"])
def test_a_named_file_with_nothing_checked_is_an_error(check, tmp_path, output):
    result = check({"a.docx": docx(paragraph())}, "a.docx", "--format", output, "-o", "out")
    [error] = result.stderr.splitlines()
    assert result.returncode == 2 and "a.docx: no readable text" in error and "OCR" in error
    if output in ("html", "csv"):
        report = (tmp_path / "out").read_text("utf-8").lower()
        assert "no readable text" in report and "no findings" not in report


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", "# Umzug", "only headings"),
        ("a.docx", docx(paragraph(SPLIT, style="SourceCode")), "preformatted or indented"),
        ("a.txt", "", "no readable text"),
    ],
    ids=["heading", "preformatted", "empty"],
)
def test_unchecked_text_does_not_pass(check, name, content, cause):
    named = check({name: content}, name)
    assert named.returncode == 2 and cause in named.stderr
    assert check({}, ".").returncode == 2
    among_others = check({"b.txt": PLAIN}, ".")
    assert among_others.returncode == 0 and cause in among_others.stdout


def test_whole_page(check):
    page = f"<body><nav><p>{SPLIT}</p></nav><main><p>{PLAIN}</p></main></body>"
    result = check({"a.html": page}, "a.html")
    assert result.returncode == 0 and "--whole-page" in result.stdout
    rows = table(check({}, "a.html", "--format", "csv").stdout)
    assert [row["Result"] for row in rows] == ["Not checked", "No findings."]
    assert shown(check({}, "a.html", "--whole-page")) == ["Split"]


def test_a_folder_ends_with_a_table_worst_first(check, tmp_path):
    skipped = ["~$brief.docx", ".git/a.txt", "._a.txt", "bild.png", "node_modules/x/README.md"]
    files = {"a.txt": PLAIN, "b/c.MD": f"{SPLIT}\n{CONSIDER}", "d.txt": SPLIT, "alt.rtf": "{\\rtf1"}
    files = {f"texte/{name}": text for name, text in (dict.fromkeys(skipped, ALL) | files).items()}
    check(files, "texte")
    (tmp_path / "texte/loop").symlink_to(tmp_path / "texte")
    os.mkfifo(tmp_path / "texte/pipe.txt")
    result = check({}, "texte", "texte/a.txt")
    assert [line.split() for line in result.stdout.splitlines()[-5:]] == [
        ["Split", "Consider", "Notes", "Sentences", "Document"],
        ["1", "1", "0", "2", "texte/b/c.MD"],
        ["1", "0", "0", "1", "texte/d.txt"],
        ["0", "0", "0", "1", "texte/a.txt"],
        ["–", "–", "–", "–", "texte/alt.rtf", "(Not", "checked)"],
    ]
    assert result.returncode == 2 and len(result.stderr.splitlines()) == 1


def test_the_table_comes_last_beside_a_written_report(check):
    result = check({"a.txt": UNFLAGGED}, ".", "-o", "bericht.html")
    assert result.stdout.endswith("1  a.txt\n")


def test_a_folder_without_documents_is_an_error(check):
    result = check({"x/bild.png": b""}, "x")
    assert result.returncode == 2 and "in this folder" in result.stderr


def test_a_pattern_may_match_a_lock_file(check):
    files = {"a.docx": docx(paragraph(PLAIN)), "~$a.docx": b"\x04Anna"}
    assert check(files, *files).returncode == 0


def test_small_files_share_one_model_and_its_batches(check, models, monkeypatch):
    monkeypatch.setattr(file_checks, "BATCH_CHARACTERS", 1000)
    files = {f"{n:02}.txt": f"Anna kauft {n} Brote." for n in range(2, 32)}
    files |= {"40.txt": f"{PLAIN}\n" * 50, "41.txt": SPLIT}
    lines = check(files, ".", "--format", "json").stdout.splitlines()
    assert {row["file"]: row["text"] for row in map(json.loads, lines)} == files | {"40.txt": PLAIN}
    assert [model.batches for model in models] == [[80, 1]]


@pytest.mark.slow
def test_a_thousand_files_start_the_model_once(check, models):
    result = check({f"{n // 100}/{n}.txt": PLAIN for n in range(1000)}, ".")
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 1 + 1000)
    assert [len(model.batches) for model in models] == [1000 // file_checks.BATCH_FILES]


def test_progress_stays_out_of_the_report(check, monkeypatch):
    screen = Console(file=io.StringIO(), force_terminal=True, force_interactive=True)
    monkeypatch.setattr(file_checks, "notices", screen)
    result = check({"a.txt": PLAIN, "b.txt": PLAIN}, ".", "--format", "json")
    assert "2/2" in screen.file.getvalue()
    assert [json.loads(line)["file"] for line in result.stdout.splitlines()] == ["a.txt", "b.txt"]


def test_csv_is_for_a_german_excel(check):
    files = {"a.txt": PLAIN, "b.txt": ALL, "c.pdf": b"%PDF-"}
    text = check(files, ".", "--format", "csv", "--language", "de").stdout
    assert text.startswith("\ufeffDokument;Ergebnis;Satz;") and text.endswith("\r\n")
    rows = table(text)
    assert [(row["Dokument"], row["Ergebnis"]) for row in rows] == [
        *(("b.txt", level) for level in ("Prüfen", "Teilen")),
        ("a.txt", WORDING["de"]["none_flagged"]),
        ("c.pdf", "Fehler"),
    ]
    assert rows[1]["Vorschlag"] == "Sie ziehen um?\nDann müssen Sie sich ummelden."


@pytest.mark.parametrize(
    ("text", "guard"),
    [
        (t, "'")
        for t in ("=1+1", "+49 ruft an", "-A1", "@A1", " =A1", "1.2", "3. Mai", "WAHR", "007")
    ]
    + [(t, "") for t in ("3 Kinder spielen.", 'Er sagt: "Ja; gut".', "Mai", "2024.txt")],
)
def test_a_cell_stays_text(text, guard):
    [row] = table(csv_report([CheckedFile(text, text, tally=Tally(sentences=1))], "en").decode())
    assert row["Document"] == guard + text


def test_the_html_report_has_one_language_and_no_local_path(check, tmp_path):
    files = {"x/a.txt": ALL, "y/a.txt": PLAIN, "z/b.txt": PLAIN, "z/stage-lab.toml": "stufe = 1"}
    files |= {"c.pdf": b"%PDF-", "d.txt": ""}
    names = [tmp_path / name for name in (*files, "fehlt.txt") if not name.endswith("toml")]
    report = check(files, *names, "--format", "html", "--language", "de").stdout
    text = visible(report)
    assert tmp_path.name not in report and report.isascii()
    assert re.findall(r'scope="row">(?:<a.*?>)?([^<]*)', report) == [
        *("x/a.txt", "y/a.txt", "b.txt", "c.pdf", "d.txt", "fehlt.txt", "Zusammen")
    ]
    assert text.index(f"{date.today():%d.%m.%Y}") < text.index("Überblick") < text.index(SPLIT)
    assert "fehlt.txt: Diese Datei" in text and "b.txt: Die Datei stage-lab.toml" in text
    assert not re.search(r"\b(the|is|not|file|use|of)\b", text, re.I)
    unfolded = visible(re.sub(r"(?s)<details>.*?</details>", "", report))
    assert "Sie ziehen um?" in unfolded and NOTE not in unfolded and NOTE in text


def test_the_html_report_obeys_the_level(check):
    text = visible(check({"a.txt": ALL}, "a.txt", "--format", "html", "--level", "split").stdout)
    assert SPLIT in text and CONSIDER not in text and NOTE not in text


@pytest.mark.parametrize(("options", "count"), [((), 1), (("--level", "note"), 2)])
def test_a_commented_copy(check, tmp_path, options, count):
    result = check({"a.docx": LETTER}, "a.docx", "-o", "b.docx", "--language", "de", *options)
    assert result.returncode == 1 and "Teilen: 1." in result.stdout
    assert (tmp_path / "a.docx").read_bytes() == LETTER
    copy = (tmp_path / "b.docx").read_bytes()
    assert read_document(copy, "b.docx").prose == read_document(LETTER, "a.docx").prose
    archive = zipfile.ZipFile(io.BytesIO(copy))
    comments = archive.read("word/comments.xml").decode()
    assert comments.count("<w:comment ") == count
    assert "Teilen: Der Satz hat einen Nebensatz." in comments and "Sie ziehen um?" in comments
    body = archive.read("word/document.xml").decode()
    assert (
        visible(re.findall("(<w:commentRangeStart.*?)<w:commentRangeEnd", body)[-1]) == SPLIT[:17]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.docx -o a.docx", "this is an input"),
        ("a.docx -o link.docx", "this is an input"),
        (". -o b.txt", "this is an input"),
        ("a.docx --format docx", "-o geprueft.docx"),
        ("a.docx b.txt -o c.docx", "one Word file"),
        (". -o c.docx", "one Word file"),
        ("b.txt -o c.docx", "b.txt: comments can be written only"),
        ("fehlt.docx -o a.docx", "--force"),
        ("a.docx -o b.txt", "--force"),
        ("a.docx --fix -o b.txt", "--force"),
        ("a.docx --fix -o a.docx --force", "this is an input"),
        ("a.docx --fix", "--fix copies one file"),
        ("a.docx --fix -o c.pdf", ".docx or .txt"),
        ("b.txt -o nope/../b.txt --force", "this is an input"),
        ("a.docx -o c.pdf", "no report has this ending"),
    ],
)
def test_a_refused_output_changes_nothing(check, tmp_path, arguments, message):
    (tmp_path / "link.docx").symlink_to("a.docx")
    result = check({"a.docx": LETTER, "b.txt": SPLIT}, *arguments.split())
    [error] = result.stderr.splitlines()
    assert result.returncode == 2 and message in error
    left = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert left == {"a.docx": LETTER, "link.docx": LETTER, "b.txt": SPLIT.encode()}


@pytest.mark.parametrize("output", ["json", "html", "csv"])
def test_a_written_report_is_the_printed_one_and_is_not_checked_next_time(check, tmp_path, output):
    printed = check({"a.txt": ALL}, ".", "--format", output).stdout
    for _ in range(2):
        assert check({}, ".", "-o", f"bericht.{output}").returncode == 1
        assert (tmp_path / f"bericht.{output}").read_bytes().decode() == printed


def test_a_text_report_is_no_document(check, tmp_path, monkeypatch):
    check({"a.txt": SPLIT}, ".", "-o", "bericht.txt")
    with (tmp_path / "umgeleitet.txt").open("w") as report, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", report)
        check_module.check_files([str(tmp_path)], scripted_checks())
    assert {row["Document"] for row in table(check({}, ".", "--format", "csv").stdout)} == {"a.txt"}


@pytest.mark.parametrize("copy", ["b.md", "b.txt", "b.docx"])
def test_fix_applies_only_sure_fixes_and_reports_what_is_left(
    check, tmp_path, tmp_path_factory, copy
):
    source = f"# Umzug\n\n- {PLAIN}\n- {SPLIT}\n"
    with with_scarf_rule(tmp_path_factory.mktemp("checks")):
        result = check({"a.md": source}, "a.md", "--fix", "-o", copy)
    assert (result.returncode, shown(result)) == (1, ["Split"])
    assert "in it: 1." in result.stderr and "read and accept: 1." in result.stderr
    data = (tmp_path / copy).read_bytes()
    assert f"Anna kauft einen Hut. {SPLIT}" in " ".join(read_document(data, copy).prose.split())
    if copy == "b.md":
        assert data.decode() == source.replace("Schal", "Hut")
    if copy == "b.docx":
        archive = zipfile.ZipFile(io.BytesIO(data))
        comments = archive.read("word/comments.xml")
        assert comments.count(b"<w:comment ") == 1 and b"Suggestion:" in comments
        assert b"<w:ins " in archive.read("word/document.xml")


@pytest.fixture
def all_sure(monkeypatch):
    """So that these tests do not depend on which fixes are sure."""
    of = Issue.of
    monkeypatch.setattr(Issue, "of", lambda *found: replace(of(*found), sure=True))


def test_fix_applies_fixes_that_overlap_in_turn(check, tmp_path, tmp_path_factory, all_sure):
    with with_scarf_rule(tmp_path_factory.mktemp("checks")):
        files = {"a.txt": "Anna lacht laut, weil der Schal passt."}
        assert check(files, "a.txt", "--fix", "-o", "b.txt").returncode == 0
    assert (tmp_path / "b.txt").read_text() == "Anna lacht laut.\nDenn der Hut passt."


@pytest.mark.parametrize("case", ["table-cell", "footnote", "wrong-paragraph"])
def test_fix_leaves_each_sentence_in_its_block(check, tmp_path, case, all_sure):
    data = (Path(__file__).parents[2] / f"documents/fixes/word-{case}.docx").read_bytes()
    check({"a.docx": data}, "a.docx", "--fix", "-o", "b.docx")
    copy = (tmp_path / "b.docx").read_bytes()
    before, after = ([b.lines for _, b in blocks(read_document(d, "a.docx"))] for d in (data, copy))
    before[before.index((SPLIT,))] = ("Sie ziehen um?", f"Dann {SPLIT[19:]}")
    assert after == before


def test_edits_in_a_commented_copy_are_kept_unless_forced(check, tmp_path):
    line = ("a.docx", "-o", "b.docx")
    assert check({"a.docx": LETTER}, *line).returncode == check({}, *line).returncode == 1
    refused = check({"b.docx": (edited := docx(paragraph(PLAIN)))}, *line)
    assert refused.returncode == 2 and "--force" in refused.stderr
    assert (tmp_path / "b.docx").read_bytes() == edited
    assert check({}, *line, "--force").returncode == 1


def test_a_redirected_report_is_not_checked(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(PLAIN)
    with (tmp_path / "b.txt").open("w") as report, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", report)
        check_module.check_files([str(tmp_path)], scripted_checks(), "csv")
    assert [row["Document"] for row in table((tmp_path / "b.txt").read_text("utf-8"))] == ["a.txt"]


class FullDisk(io.RawIOBase):
    is_full = True

    def writable(self):
        return True

    def write(self, data):
        if self.is_full:
            self.is_full = False
            raise OSError(28, "No space left on device")
        return len(data)


@pytest.mark.parametrize("output", ["text", "json", "html", "csv"])
def test_a_full_disk_reaches_the_caller(tmp_path, monkeypatch, output):
    (tmp_path / "a.txt").write_text(PLAIN)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("sys.stdout", io.TextIOWrapper(io.BufferedWriter(FullDisk())))
        patch.setattr(check_module, "console", Console())
        check_module.check_files([str(tmp_path / "a.txt")], scripted_checks(), output)


def test_the_pre_commit_hook_takes_every_format(check):
    [hook] = yaml.safe_load((Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text())
    assert all(re.search(hook["files"], f"a{suffix.upper()}") for suffix in SUFFIXES)
    assert not re.search(hook["files"], "a.py")
    program, name, *options = hook["entry"].split()
    assert (program, name) == ("stage-lab", "check")
    assert check({"a.txt": SPLIT}, *options, "a.txt").returncode == 1
