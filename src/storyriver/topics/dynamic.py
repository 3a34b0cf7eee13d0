"""The default engine for Blei and Lafferty's dynamic topic model, in three steps.

1. LDA over the whole window, blind to time.
2. Each slice sampled on its own, with the other slices' counts as its prior.
3. For each topic and word, the most probable random walk through those counts.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from storyriver import progress
from storyriver.topics import kernels
from storyriver.topics.blind import SHARE_OF_TIME, Blind, assign_blind, fold_in
from storyriver.topics.chain import ETA, Chain
from storyriver.topics.crew import Crew, crew_of
from storyriver.topics.fit import DriftingWords, DynamicFit, Start, Timeline, sum_rows
from storyriver.topics.walk import walk_rates

# Sweeps to settle, and sweeps to average.
_FULL_SWEEPS, _FEW_SWEEPS = (2, 8), (1, 3)
# With more new articles than this share, the topics move too far for earlier weights to hold.
_SMALL_UPDATE = 0.125
_NEAR_WEIGHT = 0.5
_FAR_WEIGHT = 0.25
_LEAST_COUNT = 0.15
_LEAST_EXPOSURE = 1e-6
_SMOOTHINGS = np.geomspace(ETA, 10 * ETA, 11)


@dataclass(frozen=True)
class _SliceCounts:
    """Sparse: a cell is a term's number times the number of topics, plus the topic."""

    cells: NDArray[np.intp]
    means: NDArray[np.float32]
    tokens: NDArray[np.float32]


def fit_dynamic(
    timeline: Timeline,
    topics: int,
    *,
    drift: float,
    seed: int,
    start: Start | None = None,
    workers: int = 1,
) -> DynamicFit:
    rng = np.random.default_rng(seed)
    earlier = start if start and start.new_share <= _SMALL_UPDATE else None
    is_new = ~earlier.seen if earlier else np.ones(len(timeline.corpus), np.bool_)
    with crew_of(workers) as crew:
        blind = assign_blind(timeline, topics, start, rng, crew)
        counts, weights = _sample_slices(timeline, blind, is_new, rng, crew)
    progress.report((1 + SHARE_OF_TIME) / 2)
    weights /= np.maximum(timeline.corpus.lengths, 1).astype(np.float32)[:, None]
    if earlier:
        weights[earlier.seen] = _pooled(
            weights[earlier.seen], earlier.article_topics, blind.regrouped
        )
    words = _drifting_words(counts, timeline, topics, drift)
    return DynamicFit(blind.assignments, blind.alpha, weights, words)


def _pooled(
    now: NDArray[np.float32], before: NDArray[np.float32], regrouped: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """The mean of two fits' weights, for the topics that are the same in both."""
    before = np.pad(before, ((0, 0), (0, now.shape[1] - before.shape[1])))
    pooled = now + np.where(regrouped, now, before)
    # The sum stays 1, or 0 for an article without tokens.
    scale = now.sum(axis=1) / np.maximum(pooled.sum(axis=1), np.float32(1))
    return np.asarray(pooled * scale[:, None])


def _sample_slices(
    timeline: Timeline,
    blind: Blind,
    is_new: NDArray[np.bool_],
    rng: np.random.Generator,
    crew: Crew,
) -> tuple[list[_SliceCounts], NDArray[np.float32]]:
    """Each slice's counts of terms, and every article's counts of topics."""
    corpus, slices, numbers, alpha = timeline.corpus, timeline.slices, timeline.filled, blind.alpha
    rows = [(slices == at) & ~timeline.held_out for at in range(len(numbers))]
    corpora = [corpus.select(chosen) for chosen in rows]
    assignments = [blind.assignments[corpus.per_token(chosen)] for chosen in rows]
    everywhere = np.zeros((corpus.vocabulary_size, len(alpha)), np.float32)
    for own, topics in zip(corpora, assignments, strict=True):
        kernels.tally(everywhere, own.terms, topics, _FAR_WEIGHT)
    article_counts = np.zeros((len(corpus), len(alpha)), np.float32)
    rngs = rng.spawn(len(numbers))

    def sample(at: int) -> _SliceCounts:
        prior = everywhere.copy()
        for other in np.flatnonzero(np.abs(numbers - numbers[at]) <= 1):
            weight = (0 if other == at else _NEAR_WEIGHT) - _FAR_WEIGHT
            kernels.tally(prior, corpora[other].terms, assignments[other], weight)
        chain = Chain(corpora[at], len(alpha), rngs[at])
        chain.alpha[:] = alpha
        chain.assign(assignments[at], prior)
        settling, averaged = _FULL_SWEEPS if is_new[slices == at].any() else _FEW_SWEEPS
        chain.sweep(settling)
        means, article_counts[rows[at]] = chain.average(averaged)
        held_out = (slices == at) & timeline.held_out
        folded = fold_in(corpus.select(held_out), chain, rngs[at])
        article_counts[held_out] = folded.average(averaged)[1]
        cells = np.flatnonzero(means > 0)
        terms, topics = np.divmod(cells, len(alpha))
        tokens = chain.term_counts[terms, topics] - prior[terms, topics]
        return _SliceCounts(cells, means[terms, topics], np.rint(tokens))

    # New articles are mostly in the last slice, and the longest piece of work should start first.
    last = len(numbers) - 1
    return crew.each(lambda back: sample(last - back), len(numbers))[::-1], article_counts


def _drifting_words(
    counts: list[_SliceCounts], timeline: Timeline, topics: int, drift: float
) -> DriftingWords:
    # `np.unique` would hash millions of cells, which takes several times as long.
    is_used = np.zeros(timeline.corpus.vocabulary_size * topics, np.bool_)
    for own in counts:
        is_used[own.cells] = True
    cells = np.flatnonzero(is_used)
    means, tokens = (
        np.zeros((len(cells), len(counts))),
        np.zeros((len(cells), len(counts)), np.int32),
    )
    for at, own in enumerate(counts):
        rows = np.searchsorted(cells, own.cells)
        means[rows, at], tokens[rows, at] = own.means, own.tokens
    kept = np.flatnonzero((means.sum(axis=1) >= _LEAST_COUNT) | tokens.any(axis=1))
    kept = kept[np.argsort(cells[kept] % topics, kind="stable")]
    terms, owners = np.divmod(cells[kept], topics)
    terms, owners, means = terms.astype(np.int32), owners.astype(np.int32), means[kept]

    exposure = sum_rows(owners, means, topics) + _LEAST_EXPOSURE
    rates = walk_rates(means, owners, exposure, drift * np.diff(timeline.filled))
    shares = rates / sum_rows(owners, rates, topics)[owners]
    # Smoothed as in LDA, as if the whole window had the slice's shares.
    totals = exposure.sum(axis=1, keepdims=True)
    eta = likeliest_smoothing(tokens[kept].sum(axis=1), owners, timeline.corpus.vocabulary_size)
    whole = totals + eta * timeline.corpus.vocabulary_size
    probabilities = (shares * totals[owners] + eta) / whole[owners]
    unseen = np.repeat(eta / whole, len(counts), axis=1)
    return DriftingWords(owners, terms, tokens[kept], probabilities.astype(np.float32), unseen)


def likeliest_smoothing(counts: NDArray[np.int64], topics: NDArray[np.int32], terms: int) -> float:
    """The Dirichlet prior that best explains the topics' counts. A small corpus needs more."""
    values, repeats = np.unique(counts, return_counts=True)
    totals, eta = np.bincount(topics, counts), _SMOOTHINGS[:, None]
    of_terms = (gammaln(values + eta) - gammaln(eta)) @ repeats
    of_topics = (gammaln(totals + terms * eta) - gammaln(terms * eta)).sum(axis=1)
    return float(_SMOOTHINGS[np.argmax(of_terms - of_topics)])
