import os
import sys

import pytest

import stage_lab
from stage_lab.advice.settings import Settings
from stage_lab.checker.cores import spread
from stage_lab.documents.document import Document

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux copies the process")


@pytest.mark.parametrize(("size", "processes"), [(0, 0), (3, 1), (5, 2), (20, 3)])
def test_results_keep_their_order_and_little_work_stays_here(size, processes):
    results = spread(lambda item: (item, os.getpid()), range(size), cores=3)
    assert [item for item, _ in results] == list(range(size))
    assert len({process for _, process in results}) == processes


def test_the_share_of_a_copy_that_dies_is_done_here():
    here = os.getpid()
    assert spread(lambda n: n if os.getpid() == here else os._exit(9), range(6), 2) == [*range(6)]


def test_an_error_in_a_copy_is_raised_here_and_once(capfd):
    with pytest.raises(ZeroDivisionError):
        spread(lambda item: 1 / (item - 1), range(6), 2)
    assert not capfd.readouterr().err


@pytest.mark.slow
def test_two_cores_give_the_findings_of_one(sample):
    text = "\n".join(row.sentence.phrase for row in sample["train"] * 8)
    checker, texts = stage_lab.load(), [(Document.plain(text), Settings())]
    assert len(text.split()) > 8000
    assert checker.analyze_documents(texts, None, 2) == checker.analyze_documents(texts, None)
