"""What goes into a dynamic topic model, and what comes out, whichever engine fits it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyriver.topics.corpus import Corpus


@dataclass(frozen=True)
class Timeline:
    """A corpus in the order of time."""

    corpus: Corpus
    slice_numbers: NDArray[np.int64]
    """Each article's place on the grid; they never fall, and may skip empty slices."""
    held_out: NDArray[np.bool_]

    @property
    def filled(self) -> NDArray[np.int64]:
        """The numbers of the slices that hold articles."""
        return np.unique(self.slice_numbers)

    @property
    def slices(self) -> NDArray[np.intp]:
        """Each article's place among those."""
        return np.searchsorted(self.filled, self.slice_numbers)


@dataclass(frozen=True)
class Start:
    """An earlier fit to start from."""

    term_counts: NDArray[np.float32]
    """This corpus's terms by the earlier topics."""
    seen: NDArray[np.bool_]
    """Whether the earlier fit has seen each of this corpus's articles."""
    assignments: NDArray[np.uint16]
    """The topics that it gave to the tokens of those."""
    article_topics: NDArray[np.float32]
    """Those articles by the earlier topics."""

    @property
    def new_share(self) -> float:
        return float(1 - self.seen.mean())

    def select(self, corpus: Corpus, chosen: NDArray[np.bool_]) -> Start:
        kept = chosen[self.seen]
        assignments = self.assignments[np.repeat(kept, corpus.lengths[self.seen])]
        return Start(self.term_counts, self.seen[chosen], assignments, self.article_topics[kept])


@dataclass(frozen=True)
class DriftingWords:
    """Each topic's words in each filled slice. Row i is `terms[i]` in `topics[i]`."""

    topics: NDArray[np.int32]
    terms: NDArray[np.int32]
    tokens: NDArray[np.int32]
    """Rows by slices."""
    probabilities: NDArray[np.float32]
    """Rows by slices."""
    unseen: NDArray[np.float64]
    """Topics by slices: the probability of each term that has no row."""

    def dense(self, vocabulary_size: int) -> NDArray[np.float32]:
        """Probabilities by slice, topic and term."""
        dense = np.repeat(self.unseen.T.astype(np.float32)[:, :, None], vocabulary_size, axis=2)
        dense[:, self.topics, self.terms] = self.probabilities.T
        return dense


@dataclass(frozen=True)
class DynamicFit:
    blind_assignments: NDArray[np.uint16]
    """Each token's topic by the fit that knew no dates."""
    alpha: NDArray[np.float32]
    article_topics: NDArray[np.float32]
    """Articles by topics; a row sums to 1, or to 0 for an article without tokens."""
    words: DriftingWords


def sum_rows(owners: NDArray[np.int32], rows: NDArray[Any], count: int) -> NDArray[np.float64]:
    """For each of `count` owners, the sum of its rows."""
    sums = [np.bincount(owners, column, count) for column in rows.T]
    return np.stack(sums, axis=1, dtype=np.float64)
