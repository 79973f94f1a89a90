import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.corpus.task_csv import read_examples
from stage_lab.errors import StageLabError
from stage_lab.lab.labelling.typed_spans import as_span, as_words
from stage_lab.types import Annotation, Sentence

SENTENCE = Sentence.from_phrase("1", "Die Frau und die Katze \\newline sehen 5 € und die Maus.")
TASK = "sent-id,phrase,num_statements,statement_spans\n"


@pytest.fixture
def fill(annotate, tmp_path):
    """Save a sheet under a name, with each row's count and, if given, other statements."""
    annotate("pick", "=brief.txt", "--suggest", "-o", "sheet.xlsx")

    def fill(name, *answers, source="sheet.xlsx", confirmed="Ja"):
        book = openpyxl.load_workbook(tmp_path / source)
        for row, answer in enumerate(answers, 3):
            cells = [*answer[:1], confirmed, *answer[1:]] if source == "sheet.xlsx" else answer
            for column, value in enumerate(cells, 5):
                book.active.cell(row, column).value = value
        book.save(tmp_path / name)
        return name

    return fill


def labels(path):
    return [example.annotation for example in read_examples(path)]


@pytest.mark.parametrize(
    ("typed", "span"),
    [
        ("die katze sehen", (3, 4, 6)),
        ("Frau sehen 5 €", (1, 6, 7, 8)),
        ("Die Frau...die Maus", (0, 1, 10, 11)),
        ("die … Katze", (0, 4)),
        ("die#2 - Maus", (3, 11)),
    ],
)
def test_typed_words_are_found(typed, span):
    assert as_span(SENTENCE, typed) == span


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("die sehen", "as in Die#1 or Die#2"),
        ("die Kaze", "no word 'Kaze'"),
        ("Katze Frau", "in the order of the sentence"),
        ("…", "in the order of the sentence"),
    ],
)
def test_unclear_words_are_not_guessed(typed, message):
    with pytest.raises(StageLabError, match=message):
        as_span(SENTENCE, typed)


@given(
    st.lists(st.sampled_from(["der", "Der,", "a#1", "-", "so...", "1...2"]), min_size=1),
    st.data(),
)
def test_any_span_survives_being_written_out(tokens, data):
    span = tuple(sorted(data.draw(st.sets(st.integers(0, len(tokens) - 1), min_size=1))))
    sentence = Sentence("1", tuple(tokens))
    assert as_span(sentence, as_words(sentence, span)) == span


def test_every_cell_is_text(fill, tmp_path):
    cells = [c for row in openpyxl.load_workbook(tmp_path / "sheet.xlsx").active[2:6] for c in row]
    assert {"=SUMME(A1) rechnet gut.", "=brief"} < {cell.value for cell in cells}
    assert {cell.data_type for cell in cells if cell.value} == {"s"}
    assert {cell.number_format for cell in cells} == {"@"}


def test_a_sheet_holds_no_answers_unless_asked(annotate, tmp_path):
    annotate("pick", "=brief.txt", "-o", "blind.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "blind.xlsx").active
    assert [any(row) for row in sheet.iter_rows(3, min_col=4, values_only=True)] == [False] * 4


def test_only_rows_with_a_count_are_collected(annotate, fill, tmp_path):
    assert "no labels yet" in annotate("collect", "sheet.xlsx", "-o", "rows.csv", status=2)
    fill("a.xlsx", ["2"], [2, None, None], [0])
    assert "left out 1 rows" in annotate("collect", "a.xlsx", "-o", "rows.csv")
    assert labels(tmp_path / "rows.csv") == [
        Annotation(2, ((0, 1), (0, 5, 6, 7, 8))),
        Annotation(2),
        Annotation(0, ()),
    ]


def test_suggested_statements_that_nobody_confirmed_are_no_labels(annotate, fill, tmp_path):
    for name in ("a.xlsx", "b.xlsx"):
        fill(name, [2], [2], [1], [1], confirmed=None)
    printed = annotate("agree", "a.xlsx", "b.xlsx", "--json")
    assert printed.count("statements of 2 rows") == 2 and '"span_f1": null' in printed

    fill("c.xlsx", [2], [2, "Anna kocht", "lacht"], confirmed=None)
    assert "statements of 1 rows" in annotate("collect", "c.xlsx", "-o", "rows.csv")
    assert labels(tmp_path / "rows.csv") == [Annotation(2), Annotation(2, ((0, 1), (3,)))]
    unclear = fill("d.xlsx", [2], confirmed="fast")
    assert "confirmed is 'fast'" in annotate("collect", unclear, "-o", "rows.csv", status=2)


def test_a_hint_of_only_the_count_needs_a_yes_or_another_count(annotate, tmp_path):
    rows = ["model: 2,2,", "model: 2,2,yes", "model: 1,2,"]
    (tmp_path / "a.csv").write_text(
        "sent-id,phrase,hint,num_statements,confirmed,statement 1,statement 2\n"
        + "".join(f"{id},Ali lacht laut.,{row},Ali lacht,laut\n" for id, row in enumerate(rows))
    )
    annotate("collect", "a.csv", "-o", "rows.csv")
    assert labels(tmp_path / "rows.csv") == [Annotation(2), *[Annotation(2, ((0, 1), (2,)))] * 2]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([3], "row 3: num_statements is 3, but 2 statement cells"),
        ([2, "Der Aufzug"], "row 3, statement 1: the sentence has no word 'Aufzug'"),
        (["zwei"], "row 3: num_statements is 'zwei'"),
    ],
)
def test_a_slip_is_named_by_its_row(annotate, fill, answer, message):
    assert message in annotate("collect", fill("a.xlsx", answer), "-o", "rows.csv", status=2)


def test_disagreements_are_listed_left_out_and_settled(annotate, fill, tmp_path):
    fill("a.xlsx", [2], [2], [1], [1])
    fill("b.xlsx", [1], [2, "Anna kocht", "lacht"], [1])
    both = ("collect", "a.xlsx", "b.xlsx", "-o", "rows.csv")
    listing = annotate(*both, "--disputes", "open.xlsx")
    assert "a.xlsx: 2 [Anna kocht] [Anna … lacht im Garten.]" in listing
    assert "b.xlsx: 2 [Anna kocht] [lacht]" in listing and "Left out 2 disputed" in listing
    assert labels(tmp_path / "rows.csv") == [Annotation(1, ())] * 2

    fill("open.xlsx", [], [2, "im Garten", "Anna lacht"], source="open.xlsx")
    assert "has changed" in annotate(*both, "--disputes", "open.xlsx", status=2)
    assert "Left out 1 disputed" in annotate(*both, "--settled", "open.xlsx")
    assert labels(tmp_path / "rows.csv")[0] == Annotation(2, ((0, 3), (4, 5)))


def test_order_blanks_and_missing_spans_are_no_disagreement(annotate, tmp_path):
    for name, row in {
        "a": "Ali lacht laut !,2,",
        "b": 'Ali lacht laut !,2,"[[2], [0, 1]]"',
        "c": 'Ali  lacht laut !,2,"[[0, 2], [3, 4]]"',
    }.items():
        (tmp_path / f"{name}.csv").write_text(f"{TASK}1,{row}")
    annotate("collect", "a.csv", "b.csv", "c.csv", "-o", "rows.csv")
    assert labels(tmp_path / "rows.csv") == [Annotation(2, ((0, 1), (2,)))]


def test_agreement_is_the_same_in_either_order(annotate, fill):
    fill("a.xlsx", [2], [2], [1], [1])
    fill("b.xlsx", [1], [2, "Anna kocht", "lacht"], [1], [1])
    scores = json.loads(annotate("agree", "a.xlsx", "b.xlsx", "--json"))
    assert scores == json.loads(annotate("agree", "b.xlsx", "a.xlsx", "--json"))
    assert scores["alpha_interval"]["value"] == pytest.approx(1 - 7 / 15)
    assert scores["span_f1"]["value"] == pytest.approx(2 / 7)
    assert "0.533" in annotate("agree", "a.xlsx", "b.xlsx")


def test_who_gives_only_counts_has_no_span_score(annotate, fill):
    fill("a.xlsx", [2], [2], [1], [1])
    fill("b.xlsx", [1], [2, None, None], [1], [1])
    assert json.loads(annotate("agree", "a.xlsx", "b.xlsx", "--json"))["span_f1"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["agree", "a.csv"], "no sentence has labels from two"),
        (["agree", "a.csv", "./a.csv"], "given twice"),
        (["agree", "a.csv", "moved.csv"], "has other words in a.csv, line 2"),
        (["collect", "a.csv", "-o", "a.csv"], "this is an input"),
    ],
)
def test_files_that_do_not_go_together_are_refused(annotate, tmp_path, arguments, message):
    (tmp_path / "a.csv").write_text(f"{TASK}1,Ali lacht.,1,")
    (tmp_path / "moved.csv").write_text(f"{TASK}1,Ali weint.,1,")
    assert message in annotate(*arguments, status=2)
