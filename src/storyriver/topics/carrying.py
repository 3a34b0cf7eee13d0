"""Handing each token's topic down from an earlier fit of the same article."""

import numpy as np
from numpy.typing import NDArray

from storyriver.topics.corpus import Corpus
from storyriver.topics.fit import Start
from storyriver.topics.kernels import Array, kernel

# An article in which fewer of the tokens were there before has been rewritten, and is new.
_LEAST_FOUND = 0.8


def carried_over(
    corpus: Corpus,
    term_counts: NDArray[np.float32],
    rows: NDArray[np.uint32],
    before: Corpus,
    topics: NDArray[np.uint16],
    article_topics: NDArray[np.float32],
) -> Start:
    """`before` has the articles at `rows` as they were, with -1 for a term that is gone."""
    assignments, seen = np.zeros(len(corpus.terms), np.uint16), np.zeros(len(corpus), np.bool_)
    earlier = before.terms, before.starts, np.require(topics, requirements="W")
    size = corpus.vocabulary_size
    _carry(corpus.terms, corpus.starts, size, rows.astype(np.int64), *earlier, assignments, seen)
    return Start(term_counts, seen, assignments[corpus.per_token(seen)], article_topics[seen[rows]])


@kernel
def _carry(
    terms: Array,
    starts: Array,
    size: int,
    rows: Array,
    old_terms: Array,
    old_starts: Array,
    old_topics: Array,
    topics: Array,
    seen: Array,
) -> None:
    """A term that has only now entered the vocabulary takes the topic of the token before it."""
    holder, topic_of = np.full(size, -1, np.int32), np.zeros(size, np.uint16)
    for old, row in enumerate(rows):
        topic, found = np.uint16(0), 0
        for token in range(old_starts[old + 1] - 1, old_starts[old] - 1, -1):
            topic = old_topics[token]
            if old_terms[token] >= 0:
                holder[old_terms[token]], topic_of[old_terms[token]] = row, topic
        for token in range(starts[row], starts[row + 1]):
            if holder[terms[token]] == row:
                topic, found = topic_of[terms[token]], found + 1
            topics[token] = topic
        seen[row] = found >= _LEAST_FOUND * (starts[row + 1] - starts[row])
