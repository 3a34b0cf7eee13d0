"""A topic's top terms, and how many articles hold two of them together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyriver.topics.kernels import kernel

TOP_TERMS = 10

_PAIRS_AT_ONCE = 128


def top_terms(topic_words: NDArray[np.floating[Any]], count: int = TOP_TERMS) -> NDArray[np.int64]:
    """The likeliest terms along the last axis, best first; the lower id wins a tie."""
    count = min(count, topic_words.shape[-1])
    top = np.empty((*topic_words.shape[:-1], count), np.int64)
    for topic in np.ndindex(top.shape[:-1]) if count else ():
        row = topic_words[topic]
        # Most terms share the least probability, which makes a partition of them all slow.
        above = row[row > row.min()]
        least = np.partition(above, -count)[-count] if len(above) >= count else row.min()
        contenders = np.flatnonzero(row >= least)
        top[topic] = contenders[np.argsort(-row[contenders], kind="stable")[:count]]
    return top


@dataclass(frozen=True)
class Cooccurrence:
    """For some chosen terms, the articles that hold each, one bit an article."""

    chosen: NDArray[np.int64]
    bits: NDArray[np.uint64]
    articles: int

    @classmethod
    def count(
        cls, terms: NDArray[np.integer[Any]], starts: NDArray[np.int64], chosen: NDArray[np.int64]
    ) -> "Cooccurrence":
        """Article i owns `terms[starts[i]:starts[i + 1]]`; a negative term is passed over."""
        chosen = np.unique(chosen)
        rows = np.full(chosen.max(initial=-1) + 1, -1, np.int32)
        rows[chosen] = np.arange(len(chosen))
        articles = len(starts) - 1
        bits = np.zeros((len(chosen), articles // 64 + 1), np.uint64)
        _mark(terms, starts, rows, bits)
        return cls(chosen, bits, articles)

    @property
    def alone(self) -> NDArray[np.int64]:
        """The articles that hold each chosen term."""
        counts: NDArray[np.int64] = np.bitwise_count(self.bits).sum(1, np.int64)
        return counts

    def together(self, left: NDArray[np.int64], right: NDArray[np.int64]) -> NDArray[np.int64]:
        """[i, j]: the articles that hold both `left[i]` and `right[j]`."""
        pairs = np.column_stack((left.repeat(len(right)), np.tile(right, len(left))))
        return self.in_pairs(pairs).reshape(len(left), len(right))

    def in_pairs(self, pairs: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each row of two terms, the articles that hold both."""
        rows, counts = np.searchsorted(self.chosen, pairs), np.zeros(len(pairs), np.int64)
        for start in range(0, len(rows), _PAIRS_AT_ONCE):
            first, second = self.bits[rows[start : start + _PAIRS_AT_ONCE].T]
            counts[start : start + _PAIRS_AT_ONCE] = np.bitwise_count(first & second).sum(1)
        return counts


@kernel
def _mark(
    terms: NDArray[np.integer[Any]],
    starts: NDArray[np.int64],
    rows: NDArray[np.int32],
    bits: NDArray[np.uint64],
) -> None:
    for article in range(len(starts) - 1):
        bit = np.uint64(1) << np.uint64(article % 64)
        for term in terms[starts[article] : starts[article + 1]]:
            if 0 <= term < len(rows) and rows[term] >= 0:
                bits[rows[term], article // 64] |= bit
