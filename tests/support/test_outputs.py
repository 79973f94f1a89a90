from pathlib import Path

import pytest

from stage_lab.errors import StageLabError
from stage_lab.files import atomic, write_text
from stage_lab.support.outputs import Output, guarded, is_earlier_output


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text="new", kind="a report", **options):
    with guarded(Output(Path(name), kind), **options):
        write_text(Path(name), text)


def export(name, **options):
    with guarded(Output(Path(name), "a model", True), **options), atomic(Path(name)) as draft:
        write_text(draft / "part" / "weights", "new")


def test_an_empty_file_and_an_untouched_output_are_replaced():
    Path("a").touch()
    write("a", "old")
    write("a")
    assert Path("a").read_text() == "new" and is_earlier_output(Path("a"))


@pytest.mark.parametrize("name", ["a", "nope/../a", "link"])
@pytest.mark.parametrize(
    ("prepare", "reason"),
    [
        (lambda: Path("a").write_text("old"), "someone's work"),
        (lambda: write("a", "old", kind="a plot"), "holds a plot"),
        (lambda: (write("a"), Path("a").write_text("old")), "has changed"),
        (lambda: (write("a", "old"), Path("a").chmod(0o444)), "read-only"),
    ],
)
def test_anything_else_needs_force(name, prepare, reason):
    prepare()
    Path("link").symlink_to("a")
    with pytest.raises(StageLabError, match=f"^{name}: .*{reason}.*--force"):
        write(name)
    assert Path("a").read_text() == "old"
    write(name, force=True)
    assert Path("a").read_text() == "new" and not Path("nope").exists()


@pytest.mark.parametrize("name", ["a", "nope/../a", "link", "twin"])
def test_not_even_force_replaces_an_input(name):
    write("a", "old")
    Path("link").symlink_to("a")
    Path("twin").hardlink_to("a")
    with pytest.raises(StageLabError, match="this is an input"):
        write(name, inputs=["a"], force=True)


def test_a_place_that_cannot_be_written_is_refused_before_the_work():
    Path("file").touch()
    for outputs, message in [
        ([Output(Path("file/a"), "")], "cannot write into"),
        ([Output(Path(), "")], "this is a folder"),
        ([Output(Path("file"), "", is_folder=True)], "this is a file"),
        ([Output(Path("a"), ""), Output(Path("x/../a"), "")], "two outputs"),
    ]:
        with pytest.raises(StageLabError, match=message), guarded(*outputs, force=True):
            pytest.fail("the work began")


def test_a_file_that_was_not_written_stays_the_users():
    Path("a").write_text("old")
    with guarded(Output(Path("a"), "a report"), force=True):
        pass
    assert not is_earlier_output(Path("a"))


def test_a_folder_is_replaced_only_if_it_was_an_output():
    export("model")
    export("model")
    Path("model/part/notes").write_text("mine")
    with pytest.raises(StageLabError, match="has changed"):
        export("model")
    with pytest.raises(StageLabError, match="this is an input"):
        export("model", inputs=["model/part/notes"], force=True)
    export("model", force=True)
    write_text(Path("letters/a"), "mine")
    with pytest.raises(StageLabError, match="holds other files"):
        export("letters", force=True)
