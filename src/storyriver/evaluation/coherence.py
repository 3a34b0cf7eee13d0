"""Scores of topics' top terms: do they occur together, differ, and last from slice to slice?"""

import numpy as np
from numpy.typing import NDArray

from storyriver.topics.cooccurrence import Cooccurrence
from storyriver.topics.corpus import Corpus


def coherence(top: NDArray[np.int64], corpus: Corpus) -> NDArray[np.float64]:
    """The mean NPMI between the terms of each row of `top` [..., rank], counted by article."""
    return _mean_npmi(top, top, corpus)


def temporal_coherence(top: NDArray[np.int64], corpus: Corpus) -> NDArray[np.float64]:
    """For `top` [slice, ..., rank], the mean NPMI between a slice's terms and the next one's.

    A term is not paired with itself, so that standing still earns nothing: that is `smoothness`.
    """
    return _mean_npmi(top[:-1], top[1:], corpus)


def smoothness(top: NDArray[np.int64]) -> NDArray[np.float64]:
    """For `top` [slice, ..., rank], the share of a slice's terms that recur in the next."""
    recurs = (top[:-1, ..., None] == top[1:, ..., None, :]).any(-1)
    shares: NDArray[np.float64] = recurs.sum(-1) / max(top.shape[-1], 1)
    return shares


def uniqueness(top: NDArray[np.int64]) -> NDArray[np.float64]:
    """For `top` [topic, rank], each topic's mean of 1 / (topics that list the term).

    The mean over topics is diversity: the distinct terms' share of all the places.
    """
    _, place, listed = np.unique(top, return_inverse=True, return_counts=True)
    shares: NDArray[np.float64] = (1 / listed[place]).reshape(top.shape).sum(1)
    return shares / max(top.shape[1], 1)


def _mean_npmi(
    left: NDArray[np.int64], right: NDArray[np.int64], corpus: Corpus
) -> NDArray[np.float64]:
    """NaN for a row without two different terms that the corpus holds."""
    # gensim takes a second to load, which the other scores need not wait for.
    from storyriver.evaluation.npmi import npmi

    found = Cooccurrence.count(corpus.terms, corpus.starts, np.union1d(left, right))
    first, second = np.broadcast_arrays(left[..., None], right[..., None, :])
    held = found.chosen[found.alone > 0]
    is_pair = (first != second) & np.isin(first, held) & np.isin(second, held)
    scores = np.zeros(is_pair.shape)
    if is_pair.any():
        # Slices repeat most of their pairs, so each is scored once.
        size = found.chosen.max() + 1
        codes = np.minimum(first, second) * size + np.maximum(first, second)
        distinct, places = np.unique(codes[is_pair], return_inverse=True)
        scores[is_pair] = npmi(np.column_stack(np.divmod(distinct, size)), found)[places]
    with np.errstate(invalid="ignore"):
        return np.asarray(scores.sum((-2, -1)) / is_pair.sum((-2, -1)))
