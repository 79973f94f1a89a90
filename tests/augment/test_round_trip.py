import pytest
from monitors import Reports

from stage_lab.augment import RoundTrip
from stage_lab.backends.published import PublishedRoundTrips
from stage_lab.backends.translation import GoogleTranslator
from stage_lab.corpus import datasets
from stage_lab.corpus.protocols import Fold, hold_out
from stage_lab.errors import Unavailable
from stage_lab.lab.runs.config import build
from stage_lab.lab.runs.run import run_experiment
from stage_lab.predictors.baselines import Majority
from stage_lab.types import Annotation, Example, Sentence

PIVOTS = {"fi": 2, "zh": 3}


def example(id, phrase, count):
    return Example(Sentence.from_phrase(id, phrase, "topic"), Annotation(count, ((0,),) * count))


class Marking:
    """Appends the pivot, or gives the answer set for a phrase."""

    def __init__(self, **answers):
        self.answers = answers

    def round_trips(self, sentences, pivot):
        return [self.answers.get(s.phrase, f"{s.phrase} {pivot}") for s in sentences]


def test_copies_keep_count_and_topic_but_no_spans():
    train = [example("a", "Eins", 1), example("b", "Zwei", 2), example("c", "Drei", 3)]
    copies = RoundTrip(Marking(), PIVOTS).augment(Fold(train, [])).train[3:]
    assert [(c.sentence.phrase, c.annotation, c.source_id, c.group) for c in copies] == [
        ("Zwei fi", Annotation(2), "b", "topic"),
        ("Drei fi", Annotation(3), "c", "topic"),
        ("Drei zh", Annotation(3), "c", "topic"),
    ]
    assert len({copy.sentence.id for copy in copies} - {"a", "b", "c"}) == 3


def test_failed_unchanged_and_leaking_copies_are_told_apart():
    translator = Marking(Fails=None, Loops="ja " * 300, Same="Same", Leaks="Scored")
    train = [example(phrase, phrase, 2) for phrase in ("Fails", "Loops", "Same", "Leaks", "Good")]
    reports = Reports()
    fold = RoundTrip(translator, PIVOTS).augment(Fold(train, [example("s", "Scored", 2)]), reports)
    assert [copy.sentence.phrase for copy in fold.train[5:]] == ["Same", "Good fi"]
    counts = [reports[f"round_trips_{kind}"] for kind in ("added", "unchanged", "failed")]
    assert counts == [2, 1, 2]


@pytest.mark.parametrize("protocol", ["dev", "cv"])
def test_no_round_trip_of_a_held_out_sentence_reaches_training(
    protocol, configure, monkeypatch, tmp_path
):
    trained, scored = [], []
    fit = Majority.fit
    monkeypatch.setattr(Majority, "fit", lambda *a: trained.append(a[1]) or fit(*a))
    monkeypatch.setattr(Majority, "diagnose", lambda _, rows, monitor: scored.append(rows))
    monkeypatch.setattr(PublishedRoundTrips, "round_trips", Marking().round_trips)
    monkeypatch.chdir(tmp_path)
    options = ["model=majority", "name=m", "data=sample", "augment=round_trip"]
    run_experiment(configure(*options, f"protocol={protocol}"), tmp_path)

    assert len(trained) == (5 if protocol == "cv" else 1)
    for train, held_out in zip(trained, scored, strict=True):
        assert not any(row.source_id for row in held_out)
        inner = hold_out(train, 0.2, seed=0)
        for rows, unseen in ((train, held_out), (inner.train, inner.scored)):
            forbidden = {f"{row.sentence.phrase} {pivot}" for row in unseen for pivot in PIVOTS}
            assert unseen and any(row.source_id for row in rows)
            assert not forbidden & {row.sentence.phrase for row in rows}


@pytest.mark.parametrize("name", ["lr_top75", "lr_top200", "lr_allfeat_aug", "rf_allfeat_aug"])
def test_a_model_switches_augmentation_on_unless_told_otherwise(name, configure):
    assert isinstance(build(configure(f"model={name}").augment).translator, PublishedRoundTrips)
    assert not configure(f"model={name}", "augment=none").augment
    google = configure(f"model={name}", "augment/translator=google")
    assert isinstance(build(google.augment).translator, GoogleTranslator)


def test_there_is_no_augmentation_by_default(configure):
    assert not configure().augment


def test_the_published_round_trips_cover_the_train_split(shared):
    train = datasets.stage().splits["train"]
    reports = Reports()
    RoundTrip(PublishedRoundTrips(), PIVOTS).augment(Fold(train, []), reports)
    assert (reports["round_trips_added"], reports["round_trips_failed"]) == (965 + 233, 0)
    shares = [reports[f"round_trips_unchanged_share_{pivot}"] for pivot in ("fi", "zh")]
    assert (shares[0] * 965 + shares[1] * 233) == pytest.approx(reports["round_trips_unchanged"])
    assert shares[0] > shares[1] > 0


def test_a_corpus_id_does_not_get_another_sentence_a_round_trip(shared, caplog):
    corpus = next(row for row in datasets.stage().splits["train"] if row.annotation.count > 1)
    fold = Fold([example(corpus.sentence.id, "Anna liest und Ali malt.", 2)], [])
    assert RoundTrip(PublishedRoundTrips(), PIVOTS).augment(fold) == fold
    assert "training without augmentation" in caplog.text
    with pytest.raises(Unavailable, match="no round trip"):
        RoundTrip(PublishedRoundTrips(), PIVOTS, strict=True).augment(fold)
