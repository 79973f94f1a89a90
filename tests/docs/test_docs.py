import re
import shlex
from pathlib import Path

import pytest
from documented_commands import save_files_of

from stage_lab.lab.runs.config import CONFIG_FOLDER, build

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.slow
def test_the_guide_adds_a_predictor_from_outside(process, tmp_path):
    """In a real process, since Python finds the predictor's module by the working folder."""
    guide = (ROOT / "docs/api.md").read_text()
    save_files_of(guide, tmp_path)
    arguments = shlex.split(re.search(r"```sh\npython -m stage_lab (.+)", guide)[1])
    result = process("train", *arguments)
    assert result.returncode == 0, result.stderr

    (tmp_path / "new.txt").write_text("Ja.\n" + "Wort " * 30)
    process("stage-lab", "predict", "new.txt", "--model", "run/model", "-o", "new.csv")
    assert (tmp_path / "new.csv").read_text().splitlines()[1:] == ["1,1,", "2,2,"]


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_pages_that_code_and_settings_name_exist():
    folders = ("stage_lab", "conf", "experiments", "notebooks")
    kinds = (".py", ".yaml", ".toml", ".md", ".sh", ".ipynb")
    files = [f for folder in folders for f in (ROOT / folder).rglob("*") if f.suffix in kinds]
    named = {page for f in files for page in re.findall(r"docs/[\w-]+\.md", f.read_text("utf-8"))}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


@pytest.mark.parametrize("name", sorted(p.stem for p in (CONFIG_FOLDER / "experiment").iterdir()))
def test_every_experiment_builds_its_model(configure, name):
    config = configure(f"experiment={name}")
    assert type(build(config.model)).__name__ == config.model._target_.rpartition(".")[2]
