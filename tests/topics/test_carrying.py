from dataclasses import replace

import numpy as np
import pytest

from storyriver.topics.arrays import gather, sums, tallies
from storyriver.topics.carrying import carried_over
from storyriver.topics.corpus import Corpus
from storyriver.topics.dynamic import fit_dynamic
from storyriver.topics.fit import Start, Timeline
from tests.topics.planted import draw, planted_topics


def corpus_of(*articles):
    terms = [term for article in articles for term in article]
    return Corpus.from_lengths(np.array(terms), np.array([len(a) for a in articles]), 10)


def test_tokens_keep_their_topics_unless_the_article_is_new_or_rewritten():
    before = corpus_of([0, 1, -1, 2, 3], [4, 5, 6], [1, 2])
    topics = np.array([7, 8, 1, 9, 6, 2, 2, 2, 3, 4], np.uint16)
    gained_a_term, new, rewritten, same = [0, 1, 9, 2, 3], [0, 1], [4, 7, 8], [1, 2]
    now = corpus_of(gained_a_term, new, rewritten, same)

    counts, weights = np.zeros((10, 10), np.float32), np.eye(3, 10, dtype=np.float32)

    start = carried_over(now, counts, np.array([0, 2, 3]), before, topics, weights)

    assert start.seen.tolist() == [True, False, False, True]
    assert start.assignments.tolist() == [7, 8, 8, 9, 6, 3, 4]
    assert start.article_topics.argmax(1).tolist() == [0, 2]
    later = start.select(now, np.array([False, True, True, True]))
    assert (later.assignments.tolist(), later.article_topics.argmax(1).tolist()) == ([3, 4], [2])


def start_without_the_last(articles, timeline, topics):
    corpus = timeline.corpus
    seen = np.arange(len(corpus)) < len(corpus) - articles
    until_yesterday = Timeline(
        corpus.select(seen), timeline.slice_numbers[seen], timeline.held_out[seen]
    )
    before = fit_dynamic(until_yesterday, topics, drift=0.1, seed=0)
    counts = np.zeros((corpus.vocabulary_size, topics), np.float32)
    counts[before.words.terms, before.words.topics] = before.words.tokens.sum(axis=1)
    return Start(counts, seen, before.blind_assignments, before.article_topics)


def test_a_few_more_articles_join_the_topics_that_are_there():
    timeline, mains = draw(planted_topics(topics=6, slices=3), 200, seed=0)
    start = start_without_the_last(20, timeline, 6)
    seen = start.seen

    leading = fit_dynamic(timeline, 6, drift=0.1, seed=1, start=start).article_topics.argmax(1)

    assert (leading[seen] == start.article_topics.argmax(1)).mean() > 0.99
    topic_of = dict(zip(mains[seen], leading[seen], strict=True))
    assert leading[~seen].tolist() == [topic_of[main] for main in mains[~seen]]


@pytest.mark.parametrize(("new", "earlier_share"), [(20, 0.5), (200, 0)])
def test_only_a_small_update_pools_its_weights_with_the_earlier_ones(new, earlier_share):
    timeline, _ = draw(planted_topics(topics=6, slices=3), 200, seed=0)
    start = start_without_the_last(new, timeline, 6)
    other = replace(start, article_topics=np.roll(start.article_topics, 1, axis=1))

    one, two = (fit_dynamic(timeline, 6, drift=0.1, seed=1, start=s) for s in (start, other))

    moved = one.article_topics - two.article_topics
    expected = earlier_share * (start.article_topics - other.article_topics)
    np.testing.assert_allclose(moved[start.seen], expected, atol=1e-6)
    assert not moved[~start.seen].any()
    np.testing.assert_allclose(one.article_topics.sum(axis=1), 1, atol=1e-6)


def test_a_topic_that_is_split_does_not_keep_its_earlier_weights():
    timeline, mains = draw(planted_topics(topics=6, slices=3), 200, seed=0)
    start = start_without_the_last(20, timeline, 5)

    weights = fit_dynamic(timeline, 6, drift=0.1, seed=1, start=start).article_topics

    fresh = fit_dynamic(timeline, 6, drift=0.1, seed=1).article_topics
    for story in range(6):
        own, due = (found[mains == story].mean(axis=0).max() for found in (weights, fresh))
        assert own > 0.9 * due


@pytest.mark.parametrize("kind", [np.bool_, np.int8, np.int32, np.int64])
def test_the_passes_over_tokens_agree_with_numpy(kind):
    rng = np.random.default_rng(0)
    values, ids = rng.integers(-3, 3, 50).astype(kind), rng.integers(50, size=400, dtype=np.int32)
    assert gather(values, ids).tolist() == values[ids].tolist()
    assert tallies(ids, 50, ids > 20).tolist() == np.bincount(ids[ids > 20], minlength=50).tolist()
    runs = [0, values[:7].sum(), values[7:].sum(), 0]
    assert sums(values, np.array([0, 0, 7, 50, 50])).tolist() == runs


@pytest.mark.parametrize("wrong", [-1, 3])
def test_an_id_out_of_range_is_an_error(wrong):
    ids = np.array([0, wrong], np.int32)
    with pytest.raises(IndexError):
        gather(np.zeros(3, np.int32), ids)
    with pytest.raises(IndexError):
        tallies(ids, 3)
