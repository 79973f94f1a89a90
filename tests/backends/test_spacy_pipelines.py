"""Loading a pipeline, and fetching a damaged one again from a folder."""

import shutil

import pooch
import pytest
import spacy

from stage_lab.backends import spacy_pipelines
from stage_lab.backends.dependency import parse
from stage_lab.corpus import datasets
from stage_lab.errors import Unavailable
from stage_lab.types import Sentence

NAME, RELEASE = "de_blank", "de_blank-3.8.0"
FILES = ["config.cfg", "meta.json", "tokenizer", "vocab/vectors", "vocab/strings.json"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("releases")
    (folder / NAME).mkdir()
    spacy.blank("xx").to_disk(folder / NAME / RELEASE)
    archive = shutil.make_archive(folder / RELEASE / "wheel", "zip", folder / NAME)
    return shutil.move(archive, folder / RELEASE / f"{RELEASE}-py3-none-any.whl")


@pytest.fixture
def cached(wheel, tmp_path, monkeypatch):
    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", "")  # Leaves conda out.
    monkeypatch.setattr(spacy_pipelines, "RELEASES", str(wheel.parents[1]))
    monkeypatch.setitem(spacy_pipelines.WHEEL_SHA256, NAME, pooch.file_hash(wheel))
    monkeypatch.setattr("stage_lab.backends.dependency.load_pipeline", uncached)
    return spacy_pipelines.pipeline_folder(NAME)


def uncached(name):
    return spacy_pipelines.load_pipeline.__wrapped__(name)


def words():
    [parsed] = parse([Sentence.from_phrase("1", "Anna liest")], NAME)
    return [word.text for word in parsed.words]


@pytest.mark.parametrize("file", FILES)
def test_a_damaged_pipeline_is_fetched_again(cached, file):
    whole = (cached / file).read_bytes()
    (cached / file).write_bytes(b"")
    assert words() == ["Anna", "liest"]
    assert (cached / file).read_bytes() == whole


def test_so_is_an_emptied_one(cached):
    shutil.rmtree(cached)
    cached.mkdir()
    assert words() == ["Anna", "liest"]


def test_offline_the_error_names_the_remedy(cached, monkeypatch):
    (cached / "vocab/vectors").write_bytes(b"")
    monkeypatch.setattr(spacy_pipelines, "RELEASES", str(cached / "nowhere"))
    with pytest.raises(Unavailable, match=f"python -m spacy download {NAME}"):
        words()


def test_a_users_own_pipeline_is_never_replaced(cached, tmp_path):
    own = shutil.copytree(cached, tmp_path / "own")
    (own / "tokenizer").write_bytes(b"cut")
    with pytest.raises(Unavailable, match="own does not load"):
        uncached(str(own))
    assert (own / "tokenizer").read_bytes() == b"cut"


def test_a_pipeline_without_its_strings_parses_as_the_whole_one():
    def analyses(pipeline):
        docs = pipeline.pipe(e.sentence.phrase for e in datasets.sample().splits["train"])
        return [(t.lemma_, t.tag_, t.pos_, str(t.morph), t.dep_, t.head.i) for d in docs for t in d]

    whole = spacy.load(spacy_pipelines.pipeline_folder("de_core_news_sm"), exclude=["ner"])
    slim = uncached("de_core_news_sm")
    assert len(slim.vocab.strings) < len(whole.vocab.strings) / 10
    assert analyses(slim) == analyses(whole)


def test_the_strings_are_searched_once_and_again_if_that_result_is_damaged(tmp_path, monkeypatch):
    folder = str(spacy_pipelines.pipeline_folder("de_core_news_sm"))
    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path))
    searched = list(uncached(folder).vocab.strings)
    assert list(uncached(folder).vocab.strings) == searched
    [kept] = tmp_path.glob("strings/*")
    kept.write_text("[")
    assert list(uncached(folder).vocab.strings) == searched and len(kept.read_text()) > 1000
