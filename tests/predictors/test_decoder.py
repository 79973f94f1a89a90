import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.german.parse import Parse, Word
from stage_lab.predictors.beliefs import Beliefs, from_annotation, mix
from stage_lab.predictors.bert_pos_spans import best_numbering, statement_numbers
from stage_lab.predictors.decoder import Decoder, best_partitions
from stage_lab.predictors.head_tagger import expand_heads, span_heads
from stage_lab.types import Annotation, Sentence

generators = st.integers(0, 10**6).map(np.random.default_rng)


def sentence_of(size):
    return Sentence("1", ("Wort",) * size)


def labellings(size, labels, needed):
    every = map(np.array, itertools.product(labels, repeat=size))
    return [labelling for labelling in every if set(needed) <= set(labelling)]


@given(generators, st.integers(2, 3), st.integers(0, 4))
def test_the_partition_is_the_best_one(rng, count, spare_words):
    size = count + spare_words
    affinity = rng.normal(size=(size, size))
    affinity += affinity.T

    def value(labels):
        return np.triu(affinity * (labels[:, None] == labels), 1).sum()

    [found] = best_partitions(affinity[None], np.ones((1, size), bool), count)
    assert set(found) == set(range(count))
    best = max(map(value, labellings(size, range(count), range(count))))
    assert value(found) == pytest.approx(best)


@given(generators, st.integers(2, 14), st.sampled_from([1, 4, 512]))
def test_an_answer_does_not_depend_on_its_batch(rng, size, beam):
    # Few different probabilities, so that partitions tie.
    pairs = rng.choice([0.1, 0.5, 0.9], (8, size, size))
    beliefs = [
        Beliefs(rng.dirichlet(np.ones(6)), rng.random(size), np.minimum(p, p.T)) for p in pairs
    ]
    decoder, sentence = Decoder(beam=beam), sentence_of(size)
    alone = [decoder.decode_all([sentence], [one])[0] for one in beliefs]
    assert decoder.decode_all([sentence] * len(beliefs), beliefs) == alone


@given(generators, st.integers(0, 30))
def test_count_and_spans_always_agree(rng, size):
    pair = rng.random((size, size)) ** 0.5
    beliefs = Beliefs(rng.dirichlet(np.ones(6)), rng.random(size), np.minimum(pair, pair.T))
    [result] = Decoder().decode_all([sentence_of(size)], [beliefs])
    assert len(set(result.spans)) == (result.count if result.count > 1 else 0)
    assert all(result.spans) and list(result.spans) == sorted(result.spans)


@pytest.mark.parametrize("spans", [((0, 1, 4), (3,)), ((0, 1, 2), (2, 4)), ((0,), (1, 3), (4,))])
def test_sure_beliefs_decode_to_their_spans(spans):
    beliefs = from_annotation(Annotation(len(spans), spans), range(5))
    assert Decoder().decode_all([sentence_of(5)], [beliefs])[0].spans == spans


def test_the_count_is_the_median_not_the_mode():
    assert Decoder().count(np.array([0.4, 0.25, 0.35])) == 2
    assert Decoder().count(np.array([0.6, 0.4])) == 1
    assert Decoder(multiple_threshold=0.3).count(np.array([0.6, 0.4])) == 2


def test_a_count_model_votes_on_the_count_only():
    parts = [from_annotation(a, range(2)) for a in (Annotation(1), Annotation(2, ((0,), (1,))))]
    mixed = mix(parts, [1, 3])
    assert mixed.counts[:2].tolist() == [0.25, 0.75] and mixed.member.tolist() == [1, 1]


def test_the_papers_alcopop_example():
    assert statement_numbers([(0, 1, 4), (3,)], range(5)) == [1, 1, 0, 2, 1]


@given(generators, st.integers(2, 3), st.integers(0, 2))
def test_the_numbering_is_the_best_that_uses_every_statement(rng, count, spare_words):
    size = count + spare_words
    logits = rng.normal(size=(size, 7))
    options = labellings(size, range(count + 1), range(1, count + 1))
    best = max(options, key=lambda labels: logits[range(size), labels].sum())
    assert best_numbering(logits, count).tolist() == best.tolist()


@st.composite
def trees_with_heads(draw):
    order = draw(st.permutations(range(draw(st.integers(2, 10)))))
    parents = {word: draw(st.sampled_from(order[: n + 1])) for n, word in enumerate(order)}
    tags = st.sampled_from(["NN", "VVFIN", "APPR", "ART", "KON", "$,"])
    words = [Word(i, i, "w", "w", "X", draw(tags), "", "nk", parents[i]) for i in sorted(order)]
    return Parse(words), draw(st.sets(st.sampled_from(order), min_size=2))


@given(trees_with_heads())
def test_expansion_is_the_papers_walk_from_the_lowest_head(case):
    tree, heads = case
    taken, expected = set(), []
    for head in sorted(heads, key=lambda i: -tree.depth(tree.words[i])):
        free = [word for word in tree.subtree(tree.words[head]) if word.i not in taken]
        taken.update(word.i for word in free)
        kept = [w.i for w in free if w.i == head or w.tag not in {"ART", "KON", "$,"}]
        expected.append(tuple(kept))
    assert expand_heads(tree, heads) == Annotation(len(heads), tuple(sorted(expected)))


@given(trees_with_heads())
def test_expanded_spans_give_their_heads_back(case):
    tree, heads = case
    words = Parse([word._replace(tag="NN") for word in tree.words])
    assert span_heads(words, expand_heads(words, heads).spans) == heads
