import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.corpus.task_csv import (
    read_examples,
    read_predictions,
    read_sentences,
    write_predictions,
)
from stage_lab.errors import StageLabError
from stage_lab.support.text import encoding, lines
from stage_lab.types import Annotation, Example, Sentence

HEADER = ["sent-id", "topic", "phrase", "num_statements", "statement_spans"]
ROWS = [
    ["1", "küche", "Jörg kocht süße Grütze; „lecker“, sagt er.", "2", "[[0, 1, 3], [2]]"],
    ["2", "küche", " Das heißt:  \\newline Es\r\nschmeckt. ", "1", ""],
]
EXPECTED = [
    Example(Sentence("1", tuple(ROWS[0][2].split(" ")), "küche"), Annotation(2, ((0, 1, 3), (2,)))),
    Example(
        Sentence("2", ("", "Das", "heißt:", "", "\\newline", "Es\r\nschmeckt.", ""), "küche"),
        Annotation(1, ()),
    ),
]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8", name="rows.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_any_dialect_reads_alike(save, encoding, separator, quoting):
    text = table([HEADER, *ROWS], delimiter=separator, quoting=quoting)
    assert read_examples(save(text, encoding)) == EXPECTED


@pytest.mark.parametrize(
    "rows",
    [
        [["Meine Sätze", "", ""], [], HEADER, *ROWS],
        [HEADER, [], ROWS[0], [""] * 5, ROWS[1], []],
        [["Sent-ID", "TOPIC", " Phrase", "Num Statements", "statement_spans "], *ROWS],
        [HEADER, ["1,0", *ROWS[0][1:3], "2,0", ROWS[0][4] + " "], [*ROWS[1][:3], "1.0", "0"]],
        [["notes", *HEADER[::-1], ""], *(["x", *row[::-1], ""] for row in ROWS)],
        [HEADER, ["1,00E+00", *ROWS[0][1:3], "2E+00", ROWS[0][4]], [*ROWS[1][:3], "1e0", "0,00"]],
        [[HEADER[0], "Notiz; intern", *HEADER[1:]], *([row[0], "x", *row[1:]] for row in ROWS)],
        [['Notiz\n"intern"', *HEADER], *(["x", *row] for row in ROWS)],
    ],
    ids=[
        *["title", "blank rows", "header spelling", "decimals", "other columns", "exponents"],
        *["a separator in a name", "a line break in a name"],
    ],
)
def test_spreadsheet_habits_change_nothing(save, rows):
    assert read_examples(save(table(rows, delimiter=";"), "cp1252")) == EXPECTED


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1,Ja,1,\n1,Nein,1,", "line 3: duplicate sent-id 1"),
        (",Ja,1,", "line 2: no sent-id"),
        ("=A1,Ja,1,", "line 2: .* formula"),
        ("1,,1,", "line 2: the phrase is empty"),
        ("1,Ja,zwei,", "line 2: num_statements is 'zwei'"),
        ('1,Ja,"2,5",', "line 2: num_statements is '2,5'"),
        ("1,Ja,1.000,", "line 2: num_statements is '1.000'"),
        ("1,Ja,1.5E+00,", "line 2: num_statements is '1.5E"),
        ("1,Ja,1E+99,", "line 2: num_statements is '1E"),
        ('1,Ja,2,"[[0], [1"', "line 2: malformed statement_spans"),
        ('1,Ja,2,"[0, 1]"', "line 2: malformed statement_spans"),
        ('1,Ja,2,"[[-1], [1]]"', "line 2: malformed statement_spans"),
        ("1,Ja gut,2,[[0], [1]]", "line 2: more cells than the header"),
        ('1,"Ja,1,\n2,Nein,1,', "line 2: broken CSV"),
        ("1," + "Wort " * 300 + ",1,", "line 2: sentence 1 is longer than 200 tokens"),
        ("", "no rows"),
    ],
)
def test_bad_rows_are_named(save, body, message):
    with pytest.raises(StageLabError, match=f"rows.csv.*{message}"):
        read_examples(save(f"sent-id,phrase,num_statements,statement_spans\n{body}\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sent-id,phrase\n1,Ja\n", "no 'num_statements' column"),
        ("sent-id,phrase,Phrase,num_statements\n1,a,b,1\n", "two 'phrase' columns"),
        ("1,Ja,1\n", "no row names the columns that are needed, sent-id and phrase"),
        ("PK\x03\x04\0\0\0\x01\x02", "not a text file"),
    ],
)
def test_bad_files_are_named(save, text, message):
    with pytest.raises(StageLabError, match=f"rows.csv.*{message}"):
        read_examples(save(text))


def test_a_file_past_the_limit_is_refused(save):
    with pytest.raises(StageLabError, match="larger than 1 MB"):
        encoding.read_bytes(save("a" * (2**20 + 1)), limit=2**20)


def test_a_task_file_past_the_limit_is_refused_unread(save):
    with (path := save("")).open("wb") as file:
        file.truncate(lines.MAX_FILE_BYTES + 1)
    with pytest.raises(StageLabError, match="larger than 300 MB"):
        read_examples(path)


def typed(rows, separator):
    """With quotes only where a cell needs them."""
    quoted = [[table([[cell, ""]]).removesuffix(",\r\n") for cell in row] for row in rows]
    return "".join(separator.join(row) + "\n" for row in quoted)


phrases = st.text('ab ,"\n\u00a0').map(lambda text: re.sub("^ +", " ", text + " a b."))


@given(st.lists(phrases, min_size=1, max_size=3), st.sampled_from([",", ", "]), st.booleans())
def test_a_blank_after_each_separator_moves_no_token(
    tmp_path_factory, phrases, separator, in_header
):
    header = typed([["sent-id", "phrase", "num_statements"]], separator if in_header else ",")
    rows = typed([[str(id), phrase, "1"] for id, phrase in enumerate(phrases)], separator)
    path = tmp_path_factory.getbasetemp() / "typed.csv"
    path.write_bytes((header + rows).encode())
    assert [example.sentence.phrase for example in read_examples(path)] == phrases


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("sent-id, phrase\n1, Anna liest.", "Anna liest."),
        ("sent-id;  phrase\n1;  Anna liest.", "Anna liest."),
        ("sent-id, phrase\n1,  Anna liest.", " Anna liest."),
        ("sent-id,phrase\n1, Anna liest.", " Anna liest."),
        ("phrase, sent-id\n Anna liest., 1", " Anna liest."),
        ("sent-id, phrase, topic\n1, Anna liest., Wer liest?", "Anna liest."),
        ('sent-id,"Notiz, intern",phrase,topic\n1,gut,Anna liest.,Anna', "Anna liest."),
        ("sent-id,phrase\n1,Anna\u00a0liest\u202fgern.", "Anna liest gern."),
        ("sent-id,phrase\n1,Anna liest\u00a0gern.", "Anna liest\u00a0gern."),
    ],
)
def test_the_phrase_keeps_its_own_blanks_and_no_others(save, text, phrase):
    assert [sentence.phrase for sentence in read_sentences(save(text))] == [phrase]


def test_the_corpus_keeps_every_token(shared):
    for name in ("train", "trial", "test"):
        [path] = (shared / "mirror").glob(f"german-easy-to-read/*/*/data/{name}.csv")
        with path.open(encoding="utf-8", newline="") as file:
            wanted = [(row["sent-id"], row["phrase"]) for row in csv.DictReader(file)]
        assert [(sentence.id, sentence.phrase) for sentence in read_sentences(path)] == wanted


def test_plain_text_is_one_sentence_a_line(save):
    path = save("Ja, gut. \r\n\r\nÄrger; nein.\r\n", "cp1252", "text.txt")
    assert list(read_sentences(path)) == [
        Sentence("1", ("Ja,", "gut.")),
        Sentence("3", ("Ärger;", "nein.")),
    ]


@pytest.mark.parametrize("line", ['"Ja", sagt er.', "[1] Das ist gut.", "<3 Danke.", "•\tBrot"])
def test_an_odd_start_is_still_a_sentence(save, line):
    assert len(list(read_sentences(save(f"{line}\n{line}", name="text.txt")))) == 2


def test_a_task_file_is_recognised_under_any_name(save):
    path = save(table([HEADER, *ROWS]), name="rows.txt")
    assert list(read_sentences(path)) == [example.sentence for example in EXPECTED]


spans = st.lists(st.lists(st.integers(0, 199), min_size=1).map(tuple), max_size=4).map(tuple)


@given(st.lists(st.builds(Annotation, st.integers(1, 9), st.none() | spans), min_size=1))
def test_predictions_survive_a_round_trip(tmp_path_factory, annotations):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    predictions = {str(id): annotation for id, annotation in enumerate(annotations)}
    write_predictions(path, predictions.items())
    assert read_predictions(path) == predictions


def test_a_failed_write_keeps_the_old_file(save):
    def failing():
        yield "1", Annotation(1)
        raise StageLabError("stop")

    path = save("old")
    with pytest.raises(StageLabError):
        write_predictions(path, failing())
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [
        ("rows.csv", "old")
    ]


def test_writing_through_a_link_updates_its_target(save, tmp_path):
    target = save("old")
    (tmp_path / "link.csv").symlink_to(target)
    write_predictions(tmp_path / "link.csv", [("1", Annotation(1))])
    assert read_predictions(target) == {"1": Annotation(1)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sent-id,phrase,topic\n1,Anna kocht, wenn Ali kommt.\n", "line 2: .*in quotes"),
        ("sent-id, phrase, topic\n1, Anna kocht, wenn Ali kommt.\n", "line 2: .*in quotes"),
        ("sent-id, phrase,topic\n1, Anna kocht.,Anna\n", "line 2: .*blanks after the separator"),
        ("sent-id,phrase\n1, Anna kocht.\n2, Ali liest.", "line 2: .*blanks after the separator"),
        ("sent-id, phrase\n1,       Anna kocht.", "line 2: .*blanks after the separator"),
        ("1\tAnna kocht.\n2\tAli liest.\n", "like a table.* sent-id and phrase"),
        ("Nr;Satz\n1;Anna kocht.\n", "like a table"),
        ("Meine Sätze\n\nNr; Satz\n1; Anna kocht.\n2; Ali liest.\n3; Ja.\n", "like a table"),
        ('id,text\na,"Anna kocht, wenn Ali kommt."\n', "like a table"),
        ("Satz|Anzahl\nAnna kocht.|1\n", "like a table"),
        ('{"text": "Anna kocht."}\n', "JSON"),
        ('[\n "Anna kocht."\n]', "JSON"),
        ('["Anna kocht.", "Ali liest."]', "JSON"),
        ("<p>Anna kocht.</p>", "markup"),
        ("{\\rtf1 Anna kocht.}", "markup"),
        ("id\tphrase\n1\tAnna kocht.\n", "no 'sent-id' column"),
    ],
)
def test_a_table_is_never_misread_as_other_sentences(save, text, message):
    with pytest.raises(StageLabError, match=message):
        list(read_sentences(save(text, name="rows.txt")))


def test_prose_with_separators_is_no_table(save):
    lines = ["Brot, Milch, Eier", "1,5 Kilo kosten 2,50 Euro; das ist viel.", '"Ja," sagt er; gut.']
    text = "\n".join(lines * 2)
    assert [s.phrase for s in read_sentences(save(text, name="rows.txt"))] == lines * 2
