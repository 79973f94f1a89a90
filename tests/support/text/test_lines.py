import tracemalloc

import pytest

from stage_lab.errors import StageLabError
from stage_lab.support.text.lines import read_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("shift", "plain_lines"), [("", 0), ("", 21845), ("a", 21844), ("", 50000)]
)
def test_the_encoding_is_found_wherever_the_umlauts_begin(tmp_path, encoding, plain_lines, shift):
    lines = [f"{shift}\r", *["Ja\n"] * plain_lines, *["„süß“ ä €€€€€€€€€€€€€€\r\n"] * 4000, "ä"]
    (path := tmp_path / "a.txt").write_bytes("".join(lines).encode(encoding))
    assert list(read_lines(path)) == lines


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("süß\n".encode() * 50000 + "süß".encode("cp1252"), "line 50001: .*mixed encoding"),
        (b"T\xfcr\n" + "süß\n".encode() * 50000, "line 1: .*mixed encoding"),
        (b"Ja\n" + b"a" * 200000, "line 2: longer than"),
        ("Ja".encode("utf-16-le"), "not a text file"),
    ],
    ids=["mixed late", "mixed early", "endless line", "binary"],
)
def test_what_is_no_text_is_named_with_its_line(tmp_path, data, message):
    (path := tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(StageLabError, match=message):
        list(read_lines(path))


def test_the_file_is_never_held_whole(tmp_path):
    (path := tmp_path / "a.txt").write_text(("süß 😀 " * 100 + "\n") * 10000, encoding="utf-8")
    next(read_lines(path))  # Leaves the imports out of the measure.
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_lines(path)) == 10000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()
