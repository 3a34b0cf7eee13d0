"""Annotated text as numbers: each distinct form once, and an array that points into them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.topics.arrays import gather, tallies
from storyriver.topics.corpus import flat

NAME_KINDS = ("person", "organisation", "place", "other")
NUMBER = "number"

# What a neural annotator returns for a list of texts: a row a token, in reading order.
TOKEN_SCHEMA = pl.Schema(
    {
        # The text's place in the list. An empty text has no rows.
        "text": pl.Int32,
        # Any number that changes from one sentence to the next.
        "sentence": pl.Int32,
        "surface": pl.String,
        "lemma": pl.String,
        # Universal part of speech.
        "tag": pl.String,
        # One of NAME_KINDS, NUMBER for dates, amounts and the like, or null.
        "entity": pl.String,
        # Whether it is the first token of its entity; false outside one.
        "begins_entity": pl.Boolean,
    }
)

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Tokens:
    """Texts come in pairs: an article's headline, then its body."""

    forms: pl.DataFrame
    ids: NDArray[np.int32]
    """Each token's row in `forms`."""
    starts: NDArray[np.int64]
    """Text i owns the tokens from `starts[i]` to `starts[i + 1]`."""

    @classmethod
    def from_frame(cls, frame: pl.DataFrame, texts: int) -> Tokens:
        """From a frame of TOKEN_SCHEMA. The forms gain `opens`: whether a sentence begins here."""
        sentence = pl.struct("text", "sentence").rle_id()
        described = frame.select(pl.exclude("text", "sentence"), opens=sentence.is_first_distinct())
        lengths = np.bincount(frame["text"].to_numpy(), minlength=texts)
        return cls(*distinct(described), offsets(lengths))

    @property
    def article_starts(self) -> NDArray[np.int64]:
        return np.ascontiguousarray(self.starts[::2])

    @cached_property
    def in_headline(self) -> Mask:
        return np.repeat(np.arange(len(self.starts) - 1) % 2 == 0, np.diff(self.starts))

    def each(self, value: pl.Expr | str) -> NDArray[Any]:
        """A number or truth value of the forms, for each token."""
        return gather(self.forms.select(value).to_series().to_numpy(), self.ids)

    def counts(self, where: Mask | None = None) -> NDArray[np.int64]:
        """How many tokens have each form."""
        return tallies(self.ids, self.forms.height, where)

    def with_columns(self, **columns: pl.Expr | pl.Series) -> Tokens:
        return replace(self, forms=self.forms.with_columns(**columns))

    def split(self, choices: NDArray[Any], options: pl.DataFrame) -> Tokens:
        """Tell forms apart by context: each token takes on the row of `options` that it chose."""
        codes = self.ids * np.int32(options.height) + choices.astype(np.int32, copy=False)
        is_used = tallies(codes, self.forms.height * options.height) > 0
        rows, chosen = np.divmod(np.flatnonzero(is_used), options.height)
        forms = self.forms[rows].with_columns(options[chosen].get_columns())
        return Tokens(forms, gather(np.cumsum(is_used, dtype=np.int32) - 1, codes), self.starts)

    def flag(self, name: str, mask: Mask) -> Tokens:
        """Turn a fact about tokens into a column of the forms."""
        return self.split(mask, pl.DataFrame({name: [False, True]}))

    def merged(self, *columns: str) -> Tokens:
        """Keep only these columns of the forms, and unite the forms that then agree."""
        forms, rows = distinct(self.forms.select(columns))
        return Tokens(forms, gather(rows, self.ids), self.starts)


def distinct(frame: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.int32]]:
    """The distinct rows in order of appearance, and the number among them of each row."""
    first = frame.with_row_index("_row").select(pl.col("_row").first().over(frame.columns))
    firsts = first.to_series().to_numpy()
    is_first = firsts == np.arange(frame.height)
    return frame.filter(is_first), (np.cumsum(is_first, dtype=np.int32) - 1)[firsts]


def offsets(lengths: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranges(firsts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.int64]:
    """The runs of positions that start at `firsts`, one after another."""
    ends = offsets(lengths)
    positions: NDArray[np.int64] = np.repeat(firsts - ends[:-1], lengths) + np.arange(ends[-1])
    return positions


def previous(values: NDArray[Any]) -> NDArray[Any]:
    """Each token's left neighbour's value; zero for the first."""
    return np.concatenate((np.zeros_like(values[:1]), values[:-1]))


def following(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate((values[1:], np.zeros_like(values[:1])))


def from_lists(lists: pl.Series) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The values of a column of lists, and where each list starts."""
    return flat(lists), offsets(lists.list.len().to_numpy())
