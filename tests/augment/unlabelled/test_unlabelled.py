import hashlib

import pytest

from stage_lab.augment import unlabelled
from stage_lab.augment.unlabelled.everyday import everyday
from stage_lab.corpus import datasets
from stage_lab.corpus.download import fetch_joined
from stage_lab.errors import StageLabError, Unavailable
from stage_lab.support.text.words import PlainText
from stage_lab.types import Sentence


def phrases(sentences):
    return [sentence.phrase for sentence in sentences]


def test_a_folder_gives_its_sentences_once_and_none_that_is_scored(tmp_path, sample):
    scored = PlainText.of(sample["eval"][0].sentence).text
    (tmp_path / "more").mkdir()
    (tmp_path / "a.txt").write_text(f"Das Rat·haus ist zu. Wir warten hier.\n\n{scored.upper()}")
    (tmp_path / "more/b.md").write_text(
        "# Ein Titel\n\nWir warten hier!\n\nSie hat Zeit. Er kommt bald."
    )
    (tmp_path / "picture.png").write_bytes(b"\x89PNG")
    held_out = [Sentence.from_phrase("1", "Sie hat \\newline Zeit")]
    assert phrases(unlabelled.load([tmp_path], held_out)) == [
        "Das Rathaus ist zu.",
        "Wir warten hier.",
        "Er kommt bald.",
    ]


def test_a_folder_is_walked_as_by_check(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git/a.txt").write_text("Das ist versteckt.")
    (tmp_path / "~$brief.docx").write_bytes(b"\x04Anna")
    (tmp_path / "b.markdown").write_text("Das Rathaus ist zu.")
    assert phrases(unlabelled.load([tmp_path])) == ["Das Rathaus ist zu."]


def test_a_wrong_source_is_named(tmp_path):
    with pytest.raises(StageLabError, match=r"no text 'klexicon'.*klexikon"):
        unlabelled.load(["klexicon"])
    with pytest.raises(StageLabError, match="holds no documents"):
        unlabelled.load([tmp_path])


def test_a_larger_draw_holds_a_smaller_one():
    sentences = [Sentence("", (f"Wort{n}",) * (3 + n % 2 * 12)) for n in range(50)]
    small = unlabelled.draw(sentences, 5, 2)
    assert [len(s.tokens) for s in small] == [3] * 5 + [15] * 2
    assert set(small) < set(unlabelled.draw(sentences[::-1], 9, 4))


def test_the_made_up_sentences_are_whole_and_always_the_same():
    made = list(everyday())
    assert made == list(everyday()) and len(set(made)) > 0.9 * len(made)
    assert all(text[0].isupper() and text[-1] in ".!?" and "{" not in text for text in made)


def test_many_files_share_one_checksum(tmp_path, monkeypatch):
    monkeypatch.setenv("STAGE_LAB_MIRROR", str(tmp_path))
    (tmp_path / "joined").mkdir()
    (tmp_path / "joined/a").write_text("eins")
    checksum = hashlib.sha256(b"eins\nzwei").hexdigest()
    with pytest.raises(Unavailable, match="joined/b"):
        fetch_joined("joined", ["a", "b"], checksum)
    (tmp_path / "joined/b").write_text("drei")
    with pytest.raises(StageLabError, match="wrong SHA-256"):
        fetch_joined("joined", ["a", "b"], checksum)
    (tmp_path / "joined/b").write_text("zwei")
    assert fetch_joined("joined", ["a", "b"], checksum).read_text() == "eins\nzwei"


@pytest.mark.slow
def test_the_collections_hold_no_sentence_of_the_corpus(shared):
    sentences = unlabelled.load(["klexikon", "deplain"])
    corpus = {PlainText.of(e.sentence).text for s in datasets.stage().splits.values() for e in s}
    assert len(sentences) > 95_000 and not corpus & set(phrases(sentences))
