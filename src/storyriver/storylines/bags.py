"""A window's tokens, counted by article, by term and by topic."""

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from storyriver.topics.corpus import Corpus
from storyriver.topics.kernels import Array, kernel, tally

_TOPIC_BITS = 16


class Bags:
    """Each article's tokens in the order of their terms, so that no later count has to sort."""

    def __init__(self, corpus: Corpus, topics: NDArray[np.uint16]) -> None:
        codes = corpus.per_token(np.arange(len(corpus)) * corpus.vocabulary_size)
        codes += corpus.terms
        codes <<= _TOPIC_BITS
        codes |= topics
        codes.sort()
        self._topics = codes.astype(np.uint16)
        codes >>= _TOPIC_BITS
        codes %= max(corpus.vocabulary_size, 1)
        self._corpus = Corpus(codes.astype(np.int32), corpus.starts, corpus.vocabulary_size)

    def terms(self) -> sp.csr_array:
        """For each article, whether it holds each term."""
        corpus = self._corpus
        shape = len(corpus), corpus.vocabulary_size
        parts = np.ones(len(corpus.terms), bool), corpus.terms, corpus.starts.astype(np.int32)
        held = sp.csr_array(parts, shape, copy=True)
        held.sum_duplicates()
        return held

    def topics(self, families: Array) -> sp.csr_array:
        """For each article, its tokens in each family of topics."""
        counts = np.zeros((len(self._corpus), len(families)), np.float32)
        tally(counts, self._corpus.articles, families.astype(np.uint16)[self._topics], 1.0)
        return sp.csr_array(counts)

    def words(self, families: Array, wanted: sp.csc_array) -> sp.csr_array:
        """A row for each entry of `wanted` [article, family]: its counts of terms."""
        corpus = self._corpus
        numbered = np.arange(wanted.nnz), wanted.indices, wanted.indptr
        rows = sp.csc_array(numbered, wanted.shape).tocsr()
        tokens = corpus.starts, corpus.terms, self._topics
        parts = _count_words(*tokens, families, rows.indptr, rows.indices, rows.data)
        return sp.csr_array(parts, (wanted.nnz, corpus.vocabulary_size))


@kernel
def _count_words(
    starts: Array,
    terms: Array,
    topics: Array,
    families: Array,
    bounds: Array,
    carried: Array,
    rows: Array,
) -> tuple[Array, Array, Array]:
    """One pass measures the rows, and a second fills them."""
    ends = np.zeros(len(rows) + 1, np.int32)
    counts, columns = np.zeros(0, np.float32), np.zeros(0, np.int32)
    row_of, last_term = np.full(len(families), -1), np.full(len(families), -1)
    for fills in range(2):
        for article in np.flatnonzero(np.diff(bounds)):
            for entry in range(bounds[article], bounds[article + 1]):
                row_of[carried[entry]], last_term[carried[entry]] = rows[entry], -1
            for token in range(starts[article], starts[article + 1]):
                family = families[topics[token]]
                row = row_of[family]
                if row >= 0:
                    ends[row + 1] += terms[token] != last_term[family]
                    last_term[family] = terms[token]
                    if fills:
                        columns[ends[row + 1] - 1] = terms[token]
                        counts[ends[row + 1] - 1] += 1
            for entry in range(bounds[article], bounds[article + 1]):
                row_of[carried[entry]] = -1
        if not fills:
            firsts = np.cumsum(ends)
            counts, columns = np.zeros(firsts[-1], np.float32), np.zeros(firsts[-1], np.int32)
            ends[1:] = firsts[:-1]
    return counts, columns, ends
