"""Articles as one flat array of term numbers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray


@dataclass(frozen=True)
class Corpus:
    terms: NDArray[np.int32]
    starts: NDArray[np.int64]
    """Article i owns the tokens from `starts[i]` to `starts[i + 1]`."""
    vocabulary_size: int

    @classmethod
    def from_lengths(cls, terms: NDArray[Any], lengths: NDArray[Any], size: int) -> Corpus:
        starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        return cls(np.require(terms, np.int32, ["C", "W"]), starts, size)

    @classmethod
    def from_lists(cls, articles: pl.Series, vocabulary_size: int) -> Corpus:
        return cls.from_lengths(flat(articles), articles.list.len().to_numpy(), vocabulary_size)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @property
    def articles(self) -> NDArray[np.int32]:
        """Each token's article."""
        return self.per_token(np.arange(len(self), dtype=np.int32))

    def per_token(self, per_article: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(per_article, self.lengths)

    def select(self, chosen: NDArray[np.bool_]) -> Corpus:
        terms = self.terms[self.per_token(chosen)]
        return Corpus.from_lengths(terms, self.lengths[chosen], self.vocabulary_size)

    def with_terms(self, kept: NDArray[np.bool_]) -> Corpus:
        """Without the tokens of the other terms, and with the kept terms numbered from 0."""
        stays = kept[self.terms]
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        starts = np.searchsorted(np.flatnonzero(~stays), self.starts)
        return Corpus(numbers[self.terms[stays]], self.starts - starts, int(kept.sum()))

    def matrix(self) -> Any:
        """Counts as a SciPy sparse array of articles by terms."""
        from scipy.sparse import coo_array

        counts = np.ones(len(self.terms), np.int32), (self.articles, self.terms)
        return coo_array(counts, shape=(len(self), self.vocabulary_size)).tocsr()


def as_lists(values: NDArray[Any] | pl.Series, starts: NDArray[np.int64]) -> pl.Series:
    """List i has the values from `starts[i]` to `starts[i + 1]`."""
    import pyarrow as pa

    # Given NumPy's arrays, Arrow would load pandas to see whether they are its.
    parts = (pl.Series(part).to_arrow() for part in (starts, values))
    return pl.Series(pa.LargeListArray.from_arrays(*parts))


def flat(lists: pl.Series) -> NDArray[Any]:
    """The values of a column of lists, one list after another."""
    return lists.explode(empty_as_null=False, keep_nulls=False).to_numpy()
