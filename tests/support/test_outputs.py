from pathlib import Path

import pytest

from stage_lab.errors import StageLabError
from stage_lab.files import atomic, write_text
from stage_lab.support.outputs import Output, guarded


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text="new", kind="a report", **options):
    with guarded(Output(Path(name), kind), **options):
        write_text(Path(name), text)


def export(name, files=("part/weights",), **options):
    with guarded(Output(Path(name), "a model", True), **options), atomic(Path(name)) as draft:
        for file in files:
            write_text(draft / file, "new")


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {str(file.relative_to(folder)): file.read_text() for file in files}


def test_an_empty_file_and_an_untouched_output_are_replaced():
    Path("a").touch()
    write("a", "old")
    write("a")
    assert Path("a").read_text() == "new"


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
    with pytest.raises(StageLabError, match="someone's work"):
        write("a")


@pytest.mark.parametrize("is_repeat", [False, True])
def test_a_file_that_is_saved_during_the_work_stays(is_repeat):
    if is_repeat:
        write("a")
    with pytest.raises(StageLabError, match="--force"), guarded(Output(Path("a"), "a report")):
        Path("a").write_text("mine")
        write_text(Path("a"), "new")
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_a_folder_is_replaced_only_if_it_was_an_output():
    export("model")
    export("model")
    Path("model/part/weights").write_text("mine")
    with pytest.raises(StageLabError, match="has changed"):
        export("model")
    with pytest.raises(StageLabError, match="this is an input"):
        export("model", inputs=["model/part/weights"], force=True)
    export("model", force=True)
    write_text(Path("letters/a"), "mine")
    with pytest.raises(StageLabError, match="holds other files"):
        export("letters", force=True)


@pytest.mark.parametrize("force", [False, True])
def test_in_a_folder_only_our_own_files_are_replaced(force):
    export("plots", ["kept", "outdated"])
    write_text(Path("plots/drafts/notes"), "mine")
    for _ in range(2):
        export("plots", ["kept", "added"], force=force)
        assert contents("plots") == {"kept": "new", "added": "new", "drafts/notes": "mine"}


def test_a_users_file_in_a_folder_gives_way_only_to_its_namesake_and_to_force():
    export("plots", ["edited"])
    Path("plots/namesake").write_text("mine")
    with pytest.raises(StageLabError, match=r"namesake: exists.*--force"):
        export("plots", ["namesake"])
    Path("plots/edited").write_text("mine")
    export("plots", ["namesake"], force=True)
    assert contents("plots") == {"edited": "mine", "namesake": "new"}
