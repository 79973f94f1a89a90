import pytest
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.errors import StageLabError
from stage_lab.support.text.encoding import decode


@pytest.mark.parametrize(
    "text", ["Haus\u00admeister", "Es kostet 5\u00a0€.", "\uf0b7\tBrot", "Ã¤", "ä", "a;b\n", ""]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_reads_as_written(text, encoding, caplog):
    assert decode(text.encode(encoding), "a.txt") == text
    assert not caplog.records


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_never_overruled(text):
    assert decode(text.encode(), "a.txt") == text


@pytest.mark.parametrize(
    "text", ["„Grüße“ – 5\u00a0€", "„süß“", "Fuß·gänger", "ä", "Haus\u00admeister"]
)
def test_windows_text(text):
    assert decode(text.encode("cp1252"), "a.txt") == text


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04\0\0", "Tür".encode("cp850"), "a".encode("utf-16-le")]
)
def test_what_is_no_known_text_is_refused(data):
    with pytest.raises(StageLabError, match=r"a\.csv.*UTF-8"):
        decode(data, "a.csv")


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("text", ["Wir müssen.", "Straße", "„Ja“", "5\u00a0€", "“Hi”", "😀"])
@pytest.mark.parametrize("stray", [b"T\xfcr", b"\x96", b"\xc3"])
def test_one_windows_byte_in_utf8_is_refused_with_its_line(mark, text, stray):
    with pytest.raises(StageLabError, match=r"a\.txt, line 3: .*mixed encoding"):
        decode(f"{mark}{text}\r\n\n".encode() + stray, "a.txt")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_the_checker_names_that_line(command, tmp_path, name):
    (tmp_path / name).write_bytes("Wir müssen gehen.\n".encode() + b"Die T\xfcr ist zu.")
    done = command("stage-lab", "check", name)
    assert done.returncode == 2 and "line 2 is in an old or mixed encoding" in done.stderr


LETTER = "Die Prüfung ist am Montag.\nSie müssen früh da sein.\nWir wünschen schöne Tage.\n"


@pytest.mark.parametrize("encoding", ["mac_roman", "cp850", "cp437"])
@pytest.mark.parametrize(
    "text",
    ["Die Prüfung ist schwer.", LETTER, "Ja.\n" * 40000 + LETTER],
    ids=["one word", "letter", "far down"],
)
def test_mac_and_dos_text_is_refused(text, encoding):
    with pytest.raises(StageLabError, match=r"a\.txt.* old .*UTF-8"):
        decode(text.encode(encoding), "a.txt")


@pytest.mark.parametrize("price", ["5 €.", "5€ im Monat.", "€ 5,-", "9 €/Tag"])
def test_a_price_reads_from_windows(price):
    for text in (f"Das kostet {price}", f"Sie können mit dem Bus kommen.\nEr kostet {price}"):
        assert decode(text.encode("cp1252"), "a.txt") == text


def test_each_sentence_of_the_sample_reads_from_windows(sample):
    phrases = [row.sentence.phrase for rows in sample.values() for row in rows]
    for text in [*phrases, "\r\n".join(phrases)]:
        assert decode(text.encode("cp1252"), "a.txt") == text


@pytest.mark.parametrize(
    "line",
    ["check a.txt", "check a.md", "check a.html", "predict a.csv -o b.csv", "stats --lines a.txt"],
)
def test_every_command_names_the_mac_encoding(command, tmp_path, line):
    for name in ("a.txt", "a.md", "a.html", "a.csv"):
        (tmp_path / name).write_bytes(LETTER.replace("\n", "\r").encode("mac_roman"))
    done = command("stage-lab", *line.split())
    assert done.returncode == 2 and "Mac or DOS encoding" in done.stderr
