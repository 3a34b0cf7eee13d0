"""Perplexity by document completion, the same for any engine's topics."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyriver.topics.corpus import Corpus
from storyriver.topics.kernels import kernel

_STEPS = 50


def perplexity(
    topic_words: Iterable[NDArray[np.floating[Any]]],
    corpus: Corpus,
    slices: NDArray[np.integer[Any]],
    alpha: float = 0.1,
) -> float:
    """Fit each article's mixture to its even tokens, and score its odd ones; lower is better.

    `topic_words` gives [topic, term] for each slice in turn, and `slices` each article's slice.
    The result is NaN if no article has two tokens.
    """
    log_likelihood, scored = 0.0, 0
    for number, in_slice in enumerate(topic_words):
        for article in np.flatnonzero((slices == number) & (corpus.lengths > 1)):
            terms = corpus.terms[corpus.starts[article] : corpus.starts[article + 1]]
            in_topics = np.ascontiguousarray(in_slice[:, terms].T, np.float64)
            mixture = _mixture(np.ascontiguousarray(in_topics[::2]), alpha)
            log_likelihood += np.log((in_topics[1::2] * mixture).sum(1)).sum()
            scored += len(terms) // 2
    return float(np.exp(-log_likelihood / scored)) if scored else np.nan


@kernel
def _mixture(in_topics: NDArray[np.float64], alpha: float) -> NDArray[np.float64]:
    """Expectation maximisation from equal weights, given probabilities [token, topic]."""
    tokens, topics = in_topics.shape
    mixture = np.full(topics, 1 / topics)
    # Each sum then runs down the columns of a table, many at a time.
    by_topic = np.ascontiguousarray(in_topics.T)
    for _ in range(_STEPS):
        probabilities, support = np.zeros(tokens), np.zeros(topics)
        for topic in range(topics):
            weight = mixture[topic]
            for token in range(tokens):
                probabilities[token] += weight * by_topic[topic, token]
        for token in range(tokens):
            scale = 1 / probabilities[token]
            for topic in range(topics):
                support[topic] += in_topics[token, topic] * scale
        mixture = mixture * support + alpha
        mixture /= mixture.sum()
    return mixture
