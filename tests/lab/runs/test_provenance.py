"""A sweep reuses a job by its key, so all that changes a run must change that."""

import multiprocessing
import site
from pathlib import Path

import pytest

from stage_lab.files import write_text
from stage_lab.lab.runs.provenance import predictor_code, run_key


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("named", ["texts", "texts/a.txt"])
@pytest.mark.parametrize("group", ["model", "augment"])
def test_a_file_that_a_setting_names_counts(group, named):
    settings = {"model": {}, group: {"unlabelled": ["klexikon", "", "x" * 5000, named]}}
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("Ole malt.")
    before = run_key(settings, {})
    Path("other.txt").write_text("Ida baut.")
    assert run_key(settings, {}) == before
    Path("texts/a.txt").write_text("Ole malt gern.")
    assert run_key(settings, {}) != before


def test_the_version_of_any_library_counts(monkeypatch):
    monkeypatch.setattr(site, "getsitepackages", lambda: ["."])
    Path("trees-1.0.dist-info").mkdir()
    before = run_key({"model": {}}, {})
    Path("trees-1.0.dist-info").rename("trees-1.1.dist-info")
    assert run_key({"model": {}}, {}) != before


@pytest.mark.parametrize(
    ("home", "edited", "counts"),
    [
        ("project", "helper.py", True),
        ("project", "tools/helper.py", True),
        ("project", "kit/deep/helper.py", True),
        ("project", "outputs/run/model/mlflow_model.py", False),
        ("site-packages", "own/deep/helper.py", True),
        ("site-packages", "helper.py", False),
    ],
)
def test_own_code_counts_with_what_lies_beside_it(home, edited, counts, monkeypatch):
    for name in ("own/__init__.py", "kit/__init__.py"):
        write_text(Path(home, name), "")
    monkeypatch.syspath_prepend(Path(home).resolve())
    codes = set()
    for text in ("COUNT = 1", "COUNT = 2"):
        write_text(Path(home, edited), text)
        with multiprocessing.get_context("fork").Pool(1) as new_process:
            codes.add(new_process.apply(predictor_code, [{"model": {"_target_": "own.Own"}}]))
    assert (len(codes) == 2) == counts
