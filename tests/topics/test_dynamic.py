from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from storyriver.topics.chain import Chain
from storyriver.topics.crew import Crew
from storyriver.topics.dynamic import fit_dynamic, likeliest_smoothing
from storyriver.topics.fit import Start
from storyriver.topics.ldaseq import fit_ldaseq
from storyriver.topics.regroup import regroup
from storyriver.topics.walk import walk_rates
from tests.topics.planted import WORDS_A_TOPIC, draw, overlaps, planted_topics


def dense(fit, timeline):
    return fit.words.dense(timeline.corpus.vocabulary_size)


def unseen(counts, timeline):
    seen = np.zeros(len(timeline.corpus), bool)
    return Start(counts, seen, np.zeros(0, np.uint16), np.zeros((0, counts.shape[1]), np.float32))


@pytest.mark.parametrize("seed", range(3))
def test_planted_topics_and_their_drift_are_recovered(seed):
    words = planted_topics(topics=8, slices=6)
    timeline, mains = draw(words, 250, seed)
    fit = fit_dynamic(timeline, 8, drift=0.1, seed=seed)
    found = dense(fit, timeline)
    match = overlaps(words.mean(axis=0), found.mean(axis=0)).argmax(axis=1)

    assert np.minimum(words, found[:, match]).sum(axis=2).min() > 0.85
    rising = found[:, match[0], 20:30].sum(axis=1)
    assert rising == pytest.approx(words[:, 0, 20:30].sum(axis=1), abs=0.08)
    assert np.ptp(found[:, match[1], 30:40].sum(axis=1)) < 0.08
    np.testing.assert_allclose(found.sum(axis=2), 1, rtol=1e-4)
    right = fit.article_topics.argmax(axis=1) == match[mains]
    assert right.mean() > 0.99
    assert right[timeline.held_out].mean() > 0.95


def test_small_stories_get_topics_of_their_own():
    words, shares = planted_topics(topics=30, slices=1), 1 / np.arange(2, 32)
    timeline, _ = draw(words, 1800, seed=0, shares=shares / shares.sum())
    found = dense(fit_dynamic(timeline, 30, drift=0.1, seed=0), timeline)
    assert overlaps(words[0], found[0]).max(axis=1).min() > 0.75


def test_regrouping_frees_a_doubled_topic_for_two_stories_that_share_one():
    timeline, _ = draw(planted_topics(topics=3, slices=1), 300, seed=0)
    corpus, rng = timeline.corpus, np.random.default_rng(0)
    truth = corpus.terms // WORDS_A_TOPIC
    chain = Chain(corpus, 3, rng)
    chain.assign(np.where(truth == 0, corpus.articles % 2, 2))
    assert regroup(chain, rng, Crew()) == 1
    chain.sweep(20)
    by_story = chain.term_counts.reshape(3, WORDS_A_TOPIC, 3).sum(axis=1)
    assert sorted(by_story.argmax(axis=1)) == [0, 1, 2]
    assert regroup(chain, rng, Crew()) == 0


def test_a_warm_start_keeps_topic_numbers_and_gives_a_new_story_an_added_topic():
    words = planted_topics(topics=7, slices=3)
    timeline, _ = draw(words, 200, seed=1)
    earlier = (words[0, :6].T * 3000).astype(np.float32)
    fit = fit_dynamic(timeline, 7, drift=0.1, seed=0, start=unseen(earlier, timeline))
    match = overlaps(words[1], dense(fit, timeline)[1]).argmax(axis=1)
    assert match.tolist() == list(range(7))


def test_held_out_articles_do_not_shape_the_topics():
    timeline, _ = draw(planted_topics(topics=4, slices=2), 100, seed=0)
    corpus = timeline.corpus
    blanked = np.where(corpus.per_token(timeline.held_out), 0, corpus.terms).astype(np.int32)
    other = replace(timeline, corpus=replace(corpus, terms=blanked))
    first, second = (dense(fit_dynamic(t, 4, drift=0.1, seed=0), t) for t in (timeline, other))
    np.testing.assert_array_equal(first, second)


def test_words_may_move_further_across_a_gap():
    words, moves = planted_topics(topics=2, slices=2), []
    for numbers in ([0, 1], [0, 5]):
        timeline, _ = draw(words, 20, seed=0, slice_numbers=numbers)
        found = dense(fit_dynamic(timeline, 2, drift=0.02, seed=0), timeline)
        moves.append(np.abs(found[1] - found[0])[:, :WORDS_A_TOPIC].sum())
    assert moves[1] > 1.5 * moves[0]


@pytest.mark.parametrize("counts", [[3, 5, 2, 9], [0, 0, 0, 4000], [0.2, 0, 0, 0]])
def test_the_walk_is_the_maximum_that_a_general_optimiser_finds(counts):
    counts, tokens = np.array(counts, float), np.array([900.0, 20, 400, 5000])
    variances = np.array([0.1, 0.3, 0.1])

    def loss(weights):
        steps = (np.diff(weights) ** 2 / (2 * variances)).sum()
        return (tokens * np.exp(weights) - counts * weights).sum() + steps

    best = minimize(loss, np.full(4, -4.0), method="BFGS", options={"gtol": 1e-8}).x
    rates = walk_rates(counts[None], np.zeros(1, np.int32), tokens[None], variances)
    assert np.log(rates[0]) == pytest.approx(best, abs=2e-3)


@pytest.mark.parametrize("slices", [1, 3])
def test_the_reference_engine_agrees_with_the_default(slices):
    timeline, _ = draw(planted_topics(topics=2, slices=slices), 30, seed=0)
    ours, theirs = (fit(timeline, 2, drift=0.1, seed=0) for fit in (fit_dynamic, fit_ldaseq))
    shared = np.minimum(dense(ours, timeline), dense(theirs, timeline)).sum(axis=2)
    assert shared.min() > 0.85
    np.testing.assert_allclose(dense(theirs, timeline).sum(axis=2), 1, rtol=1e-4)
    assert np.abs(ours.article_topics - theirs.article_topics).max() < 0.15


@pytest.mark.parametrize("eta", [0.015, 0.04, 0.08])
def test_the_smoothing_is_the_prior_that_drew_the_topics(eta):
    rng = np.random.default_rng(0)
    counts = rng.multinomial(5_000, rng.dirichlet(np.full(3_000, eta), 20))
    topics, terms = np.nonzero(counts)
    assert likeliest_smoothing(counts[topics, terms], topics, 3_000) == pytest.approx(eta, rel=0.15)
