"""The reference engine: gensim's `LdaSeqModel`, which is Blei and Lafferty's own inference.

It starts from the time-blind fit, which gives it warm starts and the turning-point test its input.
"""

import logging

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaSeqModel
from numpy.typing import NDArray

from storyriver.topics import kernels
from storyriver.topics.blind import assign_blind
from storyriver.topics.chain import ETA
from storyriver.topics.crew import crew_of
from storyriver.topics.fit import DriftingWords, DynamicFit, Start, Timeline, sum_rows

logger = logging.getLogger(__name__)

_SLOW_FROM_ARTICLES = 500
_FOLD_IN_STEPS = 30


def fit_ldaseq(
    timeline: Timeline,
    topics: int,
    *,
    drift: float,
    seed: int,
    start: Start | None = None,
    workers: int = 1,
) -> DynamicFit:
    corpus, fitted = timeline.corpus, ~timeline.held_out
    if len(corpus) > _SLOW_FROM_ARTICLES:
        logger.warning("ldaseq may take hours for %d articles; gibbs takes seconds.", len(corpus))
    with crew_of(workers) as crew:
        blind, alpha, _ = assign_blind(timeline, topics, start, np.random.default_rng(seed), crew)
    counts = np.full((corpus.vocabulary_size, topics), ETA)
    in_fit = corpus.per_token(fitted)
    kernels.tally(counts, corpus.terms[in_fit], blind[in_fit], 1.0)
    probabilities = slice_probabilities(
        timeline, num_topics=topics, chain_variance=drift, initialize="own", sstats=counts
    )
    weights, assignments = _explain(timeline, probabilities, alpha)
    return DynamicFit(blind, alpha, weights, _used_words(timeline, probabilities, assignments))


def slice_probabilities(timeline: Timeline, **options: object) -> NDArray[np.float64]:
    """Fit gensim's model to the articles that are not held out; by slice, topic and term."""
    corpus = timeline.corpus.select(~timeline.held_out & (timeline.corpus.lengths > 0))
    slices = timeline.slices[~timeline.held_out & (timeline.corpus.lengths > 0)]
    sizes = np.bincount(slices, minlength=len(timeline.filled)).tolist()
    # It cannot walk through a single slice, so that one is followed by an empty one.
    with np.errstate(all="ignore"):
        model = LdaSeqModel(
            list(Sparse2Corpus(corpus.matrix(), documents_columns=False)),
            time_slice=sizes if len(sizes) > 1 else [*sizes, 0],
            id2word={term: str(term) for term in range(corpus.vocabulary_size)},
            **options,
        )
    weights = np.exp([chain.e_log_prob[:, : len(sizes)] for chain in model.topic_chains])
    probabilities: NDArray[np.float64] = weights / weights.sum(axis=1, keepdims=True)
    return probabilities.transpose(2, 0, 1)


def _explain(
    timeline: Timeline, probabilities: NDArray[np.float64], alpha: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """Every article's weights, held out or not, and each token's likeliest topic."""
    corpus = timeline.corpus
    articles = corpus.articles
    likelihoods = probabilities[timeline.slices[articles], :, corpus.terms]
    counts = np.ones((len(corpus), len(alpha)))
    for _ in range(_FOLD_IN_STEPS):
        shares = likelihoods * (counts + alpha)[articles]
        counts = sum_rows(articles, shares / shares.sum(axis=1, keepdims=True), len(corpus))
    weights = counts / np.maximum(corpus.lengths, 1)[:, None]
    return weights.astype(np.float32), shares.argmax(axis=1)


def _used_words(
    timeline: Timeline, probabilities: NDArray[np.float64], assignments: NDArray[np.intp]
) -> DriftingWords:
    """Rows for the terms that a topic uses; the others share what probability is left."""
    corpus = timeline.corpus
    in_fit = corpus.per_token(~timeline.held_out)
    tokens = np.zeros(probabilities.shape, np.int32)
    cells = corpus.per_token(timeline.slices)[in_fit], assignments[in_fit], corpus.terms[in_fit]
    np.add.at(tokens, cells, 1)
    used = tokens.any(axis=0)
    topics, terms = (numbers.astype(np.int32) for numbers in np.nonzero(used))
    left = probabilities.sum(axis=2, where=~used) / np.maximum((~used).sum(axis=1), 1)
    rows = probabilities[:, topics, terms].T.astype(np.float32)
    return DriftingWords(topics, terms, tokens[:, topics, terms].T, rows, left.T)
