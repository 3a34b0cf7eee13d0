"""A window's model, regrouped as each topic's carrying articles."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray

from storyriver.storylines.bags import Bags
from storyriver.topics.corpus import Corpus, flat
from storyriver.topics.kernels import kernel

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

CARRYING_WEIGHT = 0.1
# Weights are stored in single precision, where a tenth may fall just short.
_CARRYING = CARRYING_WEIGHT - 1e-6
_CENTRAL_WEIGHT = 0.2


@dataclass(frozen=True)
class Carriers:
    """The articles that carry one topic, in the order of their days."""

    articles: Ints
    weights: Floats
    bounds: Ints
    """Slice `s` holds the rows from `bounds[s]` up to `bounds[s + 1]`."""
    words: sp.csr_array
    """For each article, the roots of its counts of the tokens that the topic has in it."""
    term_ids: Ints
    """The term of each column of `words`."""

    def rows(self, first: int, last: int | None = None) -> slice:
        return slice(self.bounds[first], self.bounds[(first if last is None else last) + 1])

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def slices(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def directions(self) -> sp.csr_array:
        """`words` with rows of length 1, so that a long article counts no more than a short."""
        return unit_rows(self.words)

    @cached_property
    def is_central(self) -> Flags:
        """Whether an article is about the topic, and does not merely share a few words with it."""
        if not len(self.weights):
            return np.zeros(0, bool)
        typical = np.quantile(self.weights, 0.75, weights=self.weights, method="inverted_cdf")
        return np.asarray(self.weights >= max(float(typical) / 2, _CENTRAL_WEIGHT))

    @cached_property
    def central_sizes(self) -> Ints:
        return np.bincount(self.slices[self.is_central], minlength=len(self.sizes))

    def by_slice(self, values: sp.csr_array, weights: Floats) -> Floats:
        """The weighted sum of each slice's rows of `values`."""
        sums = np.zeros((len(self.sizes), values.shape[1]))
        # One set of types, so that the loop is compiled once.
        starts, columns = (np.asarray(part, np.int32) for part in (values.indptr, values.indices))
        _add_rows(starts, columns, np.asarray(values.data, np.float64), weights, self.slices, sums)
        return sums


@kernel
def _add_rows(
    starts: Ints, columns: Ints, values: Floats, weights: Floats, targets: Ints, sums: Floats
) -> None:
    for row, target in enumerate(targets):
        for entry in range(starts[row], starts[row + 1]):
            sums[target, columns[entry]] += weights[row] * values[entry]


@dataclass(frozen=True)
class Fit:
    """One window's model, context included. The frames have the columns of the model's tables."""

    assignments: pl.DataFrame
    article_topics: pl.DataFrame
    topic_words: pl.DataFrame
    terms: pl.Series
    families: Ints
    """For each of the model's topics, the one that it is read as: mostly itself."""
    apart: Fit | None = None
    """The same fit with every topic on its own. What families do not change is taken from it."""

    @property
    def topics(self) -> int:
        return len(self.families)

    @cached_property
    def slices(self) -> pl.DataFrame:
        """The slices that hold articles. Everything here calls a slice by its row number."""
        return (
            self.assignments.group_by("slice_start", "is_context")
            .len("slice_articles")
            .sort("slice_start")
            .with_row_index("slice")
            .cast({"slice": pl.Int64})
        )

    @cached_property
    def slice_sizes(self) -> Ints:
        return self.slices["slice_articles"].to_numpy().astype(np.int64)

    @cached_property
    def own(self) -> range:
        """The slices that are not context."""
        numbers = self.slices.filter(~pl.col("is_context"))["slice"]
        return range(numbers[0], numbers[-1] + 1)

    @cached_property
    def carriers(self) -> list[Carriers]:
        """Each topic's articles by the dynamic fit, which is what users see."""
        is_due = (np.bincount(self.families, minlength=self.topics) != 1) | (self.apart is None)
        articles, topics, weights = self._weights
        due = is_due[self.families[topics]]
        places = articles[due], self.families[topics[due]]
        found = self._carriers(sp.csr_array((weights[due], places), self._shape))
        known = self.apart.carriers if self.apart else found
        return [(found if is_due[topic] else known)[topic] for topic in range(self.topics)]

    @cached_property
    def carried(self) -> sp.csr_array:
        """For each article and topic, 1 if the article carries it."""
        return stacked(
            [(c.articles, np.ones(len(c.articles))) for c in self.carriers], self._shape[0]
        ).T.tocsr()

    @cached_property
    def parts(self) -> Floats:
        """For each slice and each of the model's topics, its share of its family's weight."""
        articles, topics, weights = self._weights
        slices = np.searchsorted(np.cumsum(self.slice_sizes), articles, side="right")
        own = np.full((self.slices.height, self.topics), 1e-9)
        np.add.at(own, (slices, topics), weights)
        whole = np.zeros_like(own)
        np.add.at(whole.T, self.families, own.T)
        return np.asarray(own / whole[:, self.families])

    @cached_property
    def leaders(self) -> Ints:
        """For each slice and family, the model's topic that the tables call it by."""
        leaders = np.zeros(self.parts.shape, int)
        for family in np.unique(self.families):
            members = np.flatnonzero(self.families == family)
            leaders[:, family] = members[self.parts[:, members].argmax(axis=1)]
        return leaders

    @cached_property
    def vocabularies(self) -> sp.csr_array:
        """For each article, whether it holds each term, whatever the topic."""
        return self._bags.terms()

    def blind_carriers(self) -> list[Carriers]:
        """Each topic's articles by the time-blind fit, which cannot have adapted to the dates."""
        counts = self._bags.topics(self.families)
        return self._carriers(_scaled_rows(counts, counts.sum(axis=1)))

    @property
    def _shape(self) -> tuple[int, int]:
        return self.assignments.height, self.topics

    @property
    def _weights(self) -> tuple[Ints, Ints, Floats]:
        articles, topics, weights = self.article_topics.select("article", "topic", "weight")
        return articles.to_numpy(), topics.to_numpy(), weights.to_numpy()

    @cached_property
    def _bags(self) -> Bags:
        if self.apart:
            return self.apart._bags
        terms, topics = self.assignments.select("terms", "topics")
        return Bags(Corpus.from_lists(terms, len(self.terms)), flat(topics))

    def _carriers(self, weights: sp.csr_array) -> list[Carriers]:
        weights.data[weights.data < _CARRYING] = 0
        weights.eliminate_zeros()
        by_topic = weights.tocsc()
        words = self._bags.words(self.families, by_topic)
        np.sqrt(words.data, out=words.data)
        edges = np.concatenate([[0], np.cumsum(self.slice_sizes)])
        carriers = []
        for topic in range(self.topics):
            rows = slice(by_topic.indptr[topic], by_topic.indptr[topic + 1])
            articles = by_topic.indices[rows]
            shares = by_topic.data[rows].astype(np.float64).round(4).clip(CARRYING_WEIGHT, 1)
            bounds = np.searchsorted(articles, edges)
            carriers.append(
                Carriers(articles, shares, bounds, *used_columns(row_range(words, rows)))
            )
        return carriers


def row_range(matrix: sp.csr_array, rows: slice) -> sp.csr_array:
    """`matrix[rows]`, which SciPy would copy an entry at a time."""
    starts = matrix.indptr[rows.start : rows.stop + 1]
    own = slice(starts[0], starts[-1])
    shape = len(starts) - 1, matrix.shape[1]
    return sp.csr_array((matrix.data[own], matrix.indices[own], starts - starts[0]), shape)


def stacked(rows: list[tuple[Ints, Floats]], width: int) -> sp.csr_array:
    """A matrix of rows that are given as their columns and their values."""
    columns, values = (np.concatenate(parts) for parts in zip(*rows, strict=True))
    starts = np.cumsum([0, *(len(row) for row, _ in rows)])
    return sp.csr_array((values, columns, starts), (len(rows), width))


def used_columns(matrix: sp.csr_array) -> tuple[sp.csr_array, Ints]:
    """The matrix without its empty columns, and the numbers of those that are left."""
    used = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
    columns = (np.cumsum(used, dtype=np.int32) - 1)[matrix.indices]
    shape = matrix.shape[0], int(used.sum())
    return sp.csr_array((matrix.data, columns, matrix.indptr), shape), np.flatnonzero(used)


def unit_rows(matrix: sp.csr_array) -> sp.csr_array:
    return _scaled_rows(matrix, np.sqrt(matrix.power(2).sum(axis=1)))


def largest(scores: Floats, count: int) -> Ints:
    """Where the highest positive scores are, the highest first, and the earlier on a tie."""
    positive = np.flatnonzero(scores > 0)
    return positive[np.argsort(-scores[positive], kind="stable")[:count]]


def _scaled_rows(matrix: sp.csr_array, divisors: Floats) -> sp.csr_array:
    data = matrix.data / np.repeat(divisors, np.diff(matrix.indptr))
    return sp.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)
