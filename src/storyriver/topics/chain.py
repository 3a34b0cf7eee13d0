"""One Gibbs chain for LDA, tiled so that every core can work on it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyriver.topics import kernels
from storyriver.topics.arrays import gather, tallies
from storyriver.topics.corpus import Corpus
from storyriver.topics.crew import Crew
from storyriver.topics.lanes import WIDTH

ETA = 0.01
ALPHA = 0.1
_LEAST_ALPHA = 0.002
_LONGEST_COUNTED = 2000
_TOKENS_A_BLOCK = 40_000
_MOST_STRIPES = 8


@dataclass(frozen=True)
class _Block:
    articles: NDArray[np.int32]
    bounds: NDArray[np.int64]


class Chain:
    """Articles and terms are each cut into stripes, by the corpus alone and never by the cores.

    The blocks on one diagonal share no article and no term, so they are sampled at once, and the
    draws are the same on any number of threads. Only the topics' totals lag within a diagonal; a
    small corpus is one block, and is sampled exactly.
    """

    def __init__(
        self, corpus: Corpus, topics: int, rng: np.random.Generator, crew: Crew | None = None
    ) -> None:
        self.corpus, self.topics, self.eta = corpus, topics, ETA
        self._rng, self._crew = rng, crew or Crew()
        self._stripes = stripes = _stripes(len(corpus.terms))
        self._order, starts = kernels.group(_block_numbers(corpus, stripes), stripes**2)
        self._terms = gather(corpus.terms, self._order)
        self._articles = gather(corpus.articles, self._order)
        self._blocks = [_block(self._articles, *bounds) for bounds in pairwise(starts)]
        self._state = np.zeros(len(self._terms), np.uint16)

        width = -(-topics // WIDTH) * WIDTH
        self._alpha = np.zeros(width, np.float32)
        self.alpha[:] = ALPHA
        self._article_counts = _aligned_zeros(len(corpus), width)
        self._term_counts = _aligned_zeros(corpus.vocabulary_size, width)
        self._totals = np.zeros(width)
        self._learns = True
        self.regrouped = np.zeros(topics, np.bool_)
        """Whether each topic has had a part in a split or a merge."""

    @property
    def alpha(self) -> NDArray[np.float32]:
        return self._alpha[: self.topics]

    @property
    def article_counts(self) -> NDArray[np.float32]:
        return self._article_counts[:, : self.topics]

    @property
    def term_counts(self) -> NDArray[np.float32]:
        """Terms by topics, the prior included."""
        return self._term_counts[:, : self.topics]

    @property
    def assignments(self) -> NDArray[np.uint16]:
        """Each token's topic, in the corpus's order."""
        assignments = np.empty_like(self._state)
        assignments[self._order] = self._state
        return assignments

    def assign(
        self, assignments: NDArray[np.uint16], prior: NDArray[np.float32] | None = None
    ) -> None:
        """Start from these topics."""
        self._place(assignments)
        self.lean_on(prior)

    def scatter(self) -> None:
        """Start from random topics."""
        self.assign(self._random_topics())

    def follower(self, corpus: Corpus, rng: np.random.Generator) -> Chain:
        """A chain over other articles, from random topics. It reads this one's counts of terms."""
        chain = Chain(corpus, self.topics, rng, self._crew)
        chain.alpha[:], chain._learns = self.alpha, False
        chain._term_counts, chain._totals = self._term_counts, self._totals.copy()
        chain._place(chain._random_topics())
        return chain

    def lean_on(self, prior: NDArray[np.float32] | None, learns: bool = True) -> None:
        """Take counts from elsewhere as the prior. A chain that does not learn only folds in.

        They are whole numbers or quarters, so that float32 adds tokens to them without rounding.
        """
        self._learns = learns
        self.term_counts[:] = 0 if prior is None else prior
        if learns:
            kernels.tally(self._term_counts, self._terms, self._state, 1.0)
        self._totals = self._term_counts.sum(axis=0, dtype=np.float64)

    def sweep(self, sweeps: int = 1) -> None:
        for _ in range(sweeps):
            seed = self._rng.integers(2**64, dtype=np.uint64)
            for diagonal in range(self._stripes):
                self._sweep_diagonal(diagonal, seed)

    def average(self, sweeps: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Sweep on; return the mean counts of terms, without the prior, and of articles."""
        terms = np.zeros(self.term_counts.shape, np.float32)
        articles = np.zeros_like(self.article_counts)
        for _ in range(sweeps):
            self.sweep()
            kernels.tally(terms, self._terms, self._state, 1 / sweeps)
            articles += self.article_counts
        return terms, articles / np.float32(sweeps)

    def learn_alpha(self) -> None:
        """Minka's fixed point for the topics' prior weights."""
        lengths = self.corpus.lengths
        most = min(int(lengths.max()), _LONGEST_COUNTED)
        above = kernels.exceedances(self._article_counts, most)[:, : self.topics]
        longer = kernels.exceedances(lengths.astype(np.float32)[:, None], most)[:, 0]
        counts, alpha = np.arange(most), self.alpha.astype(np.float64)
        for _ in range(5):
            gain = (above / (alpha + counts[:, None])).sum(axis=0)
            alpha = np.maximum(alpha * gain / (longer / (alpha.sum() + counts)).sum(), _LEAST_ALPHA)
        self.alpha[:] = alpha

    def _random_topics(self) -> NDArray[np.uint16]:
        return self._rng.integers(self.topics, size=len(self._terms), dtype=np.uint16)

    def _place(self, assignments: NDArray[np.uint16]) -> None:
        self._state = gather(assignments.astype(np.uint16, copy=False), self._order)
        self._article_counts[:] = 0
        kernels.tally(self._article_counts, self._articles, self._state, 1.0)

    def _sweep_diagonal(self, diagonal: int, seed: np.uint64) -> None:
        stripes = self._stripes
        start = (self._totals + self.eta * self.corpus.vocabulary_size).astype(np.float32)
        # Rows far apart, so that no two threads write to one cache line.
        totals = np.zeros((stripes, len(start) + 2 * WIDTH), np.float32)
        totals[:, : len(start)] = start

        def sweep_block(stripe: int) -> None:
            block = self._blocks[stripe * stripes + (stripe + diagonal) % stripes]
            kernels.sweep_block(
                block.articles,
                block.bounds,
                self._terms,
                self._state,
                self._article_counts,
                self._term_counts,
                totals[stripe],
                self._alpha,
                np.float32(self.eta),
                seed,
                self._learns,
            )

        self._crew.each(sweep_block, stripes)
        self._totals += np.rint(totals[:, : len(start)] - start).sum(axis=0)


def _stripes(tokens: int) -> int:
    stripes = 1
    while stripes < _MOST_STRIPES and tokens >= _TOKENS_A_BLOCK * (2 * stripes) ** 2:
        stripes *= 2
    return stripes


def _block_numbers(corpus: Corpus, stripes: int) -> NDArray[np.uint8]:
    """Each token's block, with about as many tokens in every stripe."""
    tokens = max(1, len(corpus.terms))
    article_stripes = np.minimum(corpus.starts[:-1] * stripes // tokens, stripes - 1)
    frequencies = tallies(corpus.terms, corpus.vocabulary_size)
    ranks = np.empty(corpus.vocabulary_size, np.int64)
    ranks[np.argsort(-frequencies, kind="stable")] = np.arange(corpus.vocabulary_size)
    # Dealt back and forth by frequency, as teams are picked.
    turn = ranks % (2 * stripes)
    term_stripes = np.minimum(turn, 2 * stripes - 1 - turn).astype(np.uint8)
    rows: NDArray[np.uint8] = corpus.per_token((article_stripes * stripes).astype(np.uint8))
    rows += gather(term_stripes, corpus.terms)
    return rows


def _block(articles: NDArray[np.int32], start: int, end: int) -> _Block:
    firsts = start + np.flatnonzero(np.diff(articles[start:end], prepend=-1))
    return _Block(articles[firsts], np.append(firsts, end))


def _aligned_zeros(rows: int, width: int) -> NDArray[np.float32]:
    """Every row starts on a cache line: loads are not split, and threads share no line."""
    spare = np.zeros(rows * width + WIDTH, np.float32)
    skip = -spare.ctypes.data % (4 * WIDTH) // 4
    return spare[skip : skip + rows * width].reshape(rows, width)
