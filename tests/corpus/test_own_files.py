import json
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from stage_lab.corpus import datasets, workbook
from stage_lab.corpus.task_csv import read_examples, write_examples
from stage_lab.errors import StageLabError
from stage_lab.lab.comparison.leaderboard import compare
from stage_lab.lab.runs.config import build
from stage_lab.types import Annotation, Example, Sentence

TEXT = "Anna kauft einen roten Schal."
SPANS = ((0, 1, 2, 4), (3,))
HEADER = "sent-id,phrase,num_statements\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_file(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def jsonl(*records):
    return text_file("rows.jsonl", "\n".join(map(json.dumps, records)))


def xlsx(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("rows.xlsx")
    return "rows.xlsx"


def rows_of(*files, **columns):
    examples = datasets.files(list(files), columns=columns).splits["train"]
    return [(e.sentence.id, e.sentence.phrase, e.annotation) for e in examples]


def test_a_workbook_is_read_below_its_title_and_beside_its_notes():
    rows = [["Meine Sätze"], [], [None, "Nr", "SATZ", "Anzahl", "statement_spans"]]
    rows += [[None, 7.0, TEXT, 2, json.dumps(SPANS)], [], [None, None, "Ja.", "1"]]
    file = xlsx(Notizen=[["Anzahl", "12"]], Daten=rows)
    assert rows_of(file, phrase="Satz", num_statements="Anzahl", **{"sent-id": "Nr"}) == [
        ("7", TEXT, Annotation(2, SPANS)),
        ("train-6", "Ja.", Annotation(1, ())),
    ]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"A": [["Ja.", date(2024, 2, 1)]]}, "sheet A, row 2: num_statements is '2024-02-01"),
        ({"A": [["Ja.", "=1+1"]]}, "sheet A, row 2: num_statements is ''"),
        ({"A": [["Ja.", 1]], "B": [["Nein.", 1]]}, "the sheets A and B both hold rows"),
        ({"A": [["#REF!", 1]]}, "row 2: the phrase is #REF!"),
        ({"A": [["Ja.", 1], ["Nein.", 1], ["Summe", 2]]}, "row 4: more statements than words"),
        ({"A": []}, "no rows below the header"),
    ],
)
def test_a_doubtful_workbook_is_refused(sheets, message):
    file = xlsx(**{name: [["phrase", "num_statements"], *rows] for name, rows in sheets.items()})
    with pytest.raises(StageLabError, match=message):
        rows_of(file)


def test_a_workbook_that_misstates_its_size_is_read_whole():
    file = xlsx(A=[["phrase", "num_statements"], ["Ja.", 1], ["Nein.", 1]])
    with zipfile.ZipFile(file) as old, zipfile.ZipFile("small.xlsx", "w") as new:
        assert b'"A1:B3"' in old.read("xl/worksheets/sheet2.xml")
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"A1:B3"', b'"A1:A2"'))
    assert len(rows_of("small.xlsx")) == 2


def test_other_files_and_huge_workbooks_are_refused(monkeypatch):
    for name, message in (("a.xlsx", "no workbook"), ("a.ods", "save it as .xlsx")):
        with pytest.raises(StageLabError, match=message):
            rows_of(text_file(name, HEADER))
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(StageLabError, match="unpacks to more"):
        rows_of(xlsx(A=[]))


@pytest.mark.parametrize(
    "record",
    [
        {"phrase": TEXT, "statement_offsets": [[[0, 16], [23, 29]], [[17.0, 22.0]]]},
        {"text": TEXT, "spans": [[[0, 17], [22, 28]], [16, 23]], "num_statements": 2},
        {"text": TEXT, "spans": [[0, 16, "A"], [17, 22, "B"], [23, 28, "A"]]},
        {"Text": TEXT, "num_statements": 2.0, "statement_spans": SPANS},
        {
            "text": TEXT,
            "spans": [
                {"start": start, "end": end, "label": label, "token_start": 0}
                for start, end, label in ((0, 16, 1), (17, 22, 2), (23, 29, 1))
            ],
        },
    ],
)
def test_each_way_to_write_a_record_gives_the_same_row(record):
    assert rows_of(jsonl(record)) == [("train-1", TEXT, Annotation(2, SPANS))]


def test_offsets_count_the_characters_as_they_stand():
    text = " 😀 Ali  kocht\r\nund\u00a0lacht."
    record = {"id": 3, "text": text, "spans": [[3, 13], [[3, 6], [13, 25]]]}
    assert rows_of(jsonl(record, {"text": "Ja.", "spans": []})) == [
        ("3", "😀 Ali kocht \\newline und lacht.", Annotation(2, ((1, 2), (1, 4, 5)))),
        ("train-2", "Ja.", Annotation(1, ())),
    ]


def test_ranges_with_one_label_follow_the_count():
    record = {"text": TEXT, "spans": [[0, 10, "S"], [17, 22, "S"]]}
    rows = rows_of(jsonl(record | {"num_statements": 2}, record | {"num_statements": 1}))
    assert [row[2] for row in rows] == [Annotation(2, ((0, 1), (3,))), Annotation(1, ())]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"spans": [[0, 9], [17, 22]]}, "the offsets 0–9 cut the word 'kauft'"),
        ({"spans": [[0, 10], [18, 22]]}, "the offsets 18–22 cut the word 'roten'"),
        ({"text": "Der Fahr-stuhl", "spans": [[0, 8]]}, "cut the word 'Fahr-stuhl'"),
        ({"spans": [[0, 4], [23, 30]]}, "no range in its 29 characters"),
        ({"spans": [[0, 4], [28, 29]]}, "hold no word"),
        ({"spans": [[0, 1, 2, 4], [3]]}, "malformed offsets"),
        ({"spans": [[0, 4, "S"], [5, 10, "S"]]}, "one statement or several"),
        ({"spans": [[0, 4], [5, 10]], "num_statements": 3}, "is 3, but statement_offsets holds 2"),
        ({"spans": [[0, 4]], "statement_spans": SPANS, "num_statements": 2}, "keep one"),
        ({"spans": None}, "num_statements is ''"),
        ({"text": ["Anna", "lacht"], "spans": []}, "no string"),
        ({"text": "Anna \ud83d", "spans": []}, "broken character"),
    ],
)
def test_a_bad_record_is_named_by_its_line(fields, message):
    file = jsonl({"text": "Ja.", "spans": [], "num_statements": 1}, {"text": TEXT} | fields)
    with pytest.raises(StageLabError, match=f"rows.jsonl, line 2: .*{message}"):
        rows_of(file)


def test_a_list_of_files_may_mix_formats_and_names():
    ours = text_file("a.csv", HEADER + "1,Ja.,1\n2,Kein Satz,0\n")
    theirs = text_file("b.csv", "Satz;num_statements;Anzahl\nNein.;5;1\n")
    last = jsonl({"Satz": "Doch.", "Anzahl": 1})
    rows = rows_of(ours, theirs, last, phrase="Satz", num_statements="Anzahl")
    one = Annotation(1, ())
    assert rows == [("1", "Ja.", one), ("train2-2", "Nein.", one), ("train3-1", "Doch.", one)]
    with pytest.raises(StageLabError, match=r"sent-id 1 is also in a\.csv"):
        rows_of(ours, ours)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "no row names.* data.columns.phrase=NAME"),
        ({"phrase": "Satz"}, "no 'num_statements' column.* data.columns.num_statements=NAME"),
        ({"phrase": "Satz", "num_statements": "Anzahl", "topic": "Tema"}, "no 'Tema' column"),
        ({"sentence": "Satz"}, "choose from: sent-id"),
    ],
)
def test_a_column_that_is_not_found_is_named(columns, message):
    with pytest.raises(StageLabError, match=message):
        rows_of(text_file("a.csv", "Satz,Anzahl,Thema\nJa.,1,a\n"), **columns)


def test_the_hash_changes_with_the_column_that_is_read():
    file = text_file("a.csv", "phrase,A,B\nJa klar.,1,2\n")
    first, second = (datasets.files(file, columns={"num_statements": c}) for c in "AB")
    assert first.hashes != second.hashes


@pytest.mark.parametrize("text", ["=1+1 ist zwei.", "-5 Grad", "'@Anna lacht", "'Ja', sagt er."])
def test_a_written_task_file_holds_no_formula_and_reads_back(tmp_path, text):
    example = Example(Sentence.from_phrase("a", text, text), Annotation(2, ((0,), (1,))))
    write_examples(tmp_path / "a.csv", [example])
    assert (tmp_path / "a.csv").read_text().splitlines()[1].lstrip('a,"').startswith("'")
    assert read_examples(tmp_path / "a.csv") == [example]


@pytest.mark.parametrize("protocol", ["dev", "cv", "final"])
def test_extra_rows_are_trained_on_and_change_nothing_else(configure, sample, protocol):
    # Its id is that of a scored row.
    text_file("a.csv", f"Nr,Satz,num_statements\n{sample['test'][0].sentence.id},{TEXT},2\n")
    mapping = ("data.extra=a.csv", "data.columns.phrase=Satz", "data.columns.sent-id=Nr")
    config = configure("data=sample", f"protocol={protocol}", *mapping)
    folds = build(config.protocol).folds
    for alone, plus in zip(folds(datasets.sample()), folds(build(config.data)), strict=True):
        assert (plus.scored, plus.train[:-1]) == (alone.scored, alone.train)
        assert plus.train[-1].sentence.phrase == TEXT


@pytest.mark.parametrize("protocol", ["dev", "cv"])
def test_an_extra_row_that_repeats_a_scored_sentence_is_left_out(
    configure, sample, protocol, caplog
):
    scored = sample["test"][0]
    retyped = f"„{scored.sentence.phrase.upper().rstrip('.')}“"
    dataset = datasets.sample(jsonl({"text": retyped, "num_statements": 1}))
    for fold in build(configure(f"protocol={protocol}").protocol).folds(dataset):
        assert (dataset.splits["extra"][0] in fold.train) != (scored in fold.scored)
    assert "1 rows of data.extra that repeat a scored sentence" in caplog.text


@pytest.mark.parametrize("protocol", ["dev", "cv"])
def test_runs_with_and_without_extra_rows_get_a_paired_test(command, protocol):
    # Enough to turn the majority from one statement to two.
    file = jsonl(*({"text": f"Anna kauft {n} Äpfel.", "num_statements": 2} for n in range(300)))
    for extra in ([], [f"data.extra=[{file}]"]):
        run = command("train", "model=majority", "data=sample", f"protocol={protocol}", *extra)
        assert run.returncode == 0, run.stderr
    for sources in ([], ["outputs"]):
        [board] = compare(sources)
        alone, plus = (model for model in board.models if model.name.startswith("majority"))
        assert (alone.name, "+rows.jsonl" in plus.name) == ("majority", True)
        assert plus.scores["mae"] > alone.scores["mae"]
        assert 0 < plus.difference.p < 1


def test_compare_reads_a_run_s_files_as_the_run_did(command):
    text_file("a.csv", "Satz;Anzahl\nAli lacht.;1\n")
    jsonl({"Satz": TEXT, "Anzahl": 2}, {"Satz": "Ja.", "Anzahl": 1})
    xlsx(A=[["Satz", "Anzahl"], ["Tom kocht.", 1]])
    data = ("data=files", "data.train=a.csv", "data.test=[rows.jsonl,rows.xlsx]")
    names = ("data.columns.phrase=Satz", "data.columns.num_statements=Anzahl")
    assert command("train", "model=majority", *data, *names).returncode == 0
    [board] = compare(["outputs"])
    assert board.models[0].scores["mae"] == pytest.approx(1 / 3)
