"""Exact and near copies, in time linear in the text: MinHash proposes, and a comparison decides."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.text.tokens import NUMBER, Mask, Tokens, offsets
from storyriver.topics.arrays import sums
from storyriver.topics.kernels import kernel

LEAST_RESEMBLANCE = 0.7
# The share of names, numbers and dates that a correction may change, for so many days.
CHANGED_FACTS = 0.1
CORRECTION_DAYS = 6
TABLE_SHARE = 0.25
# In an item with fewer words, any word of the headline may be what it is about.
SHORT_ITEM = 60

_SHINGLE = 3
_BANDS, _ROWS = 16, 3
_CANDIDATES_A_BAND = 8
_WORD, _CONTENT, _FACT, _NAME = range(4)
_MULTIPLIERS = np.random.default_rng(0).integers(0, 2**32, _BANDS * _ROWS, np.uint32) | 1


class Lookalikes:
    """The articles that may be copies of each other.

    The forms have `key_id` and `is_content`; the articles `article_id`, `day` and `text_hash`.
    """

    def __init__(self, tokens: Tokens, articles: pl.DataFrame, ignored: Mask | None = None) -> None:
        self._is_word = tokens.each(pl.col("key").str.contains(r"[\p{L}\p{N}]"))
        if ignored is not None:
            self._is_word &= ~ignored
        self._starts = offsets(sums(self._is_word, tokens.starts))
        words = Tokens(tokens.forms, tokens.ids[self._is_word], self._starts)
        sort = pl.when(pl.col("entity") == NUMBER).then(_FACT).when("is_content").then(_CONTENT)
        self._sorts = words.each(sort.otherwise(_WORD).cast(pl.Int8))
        self._keys = words.each("key_id")
        self._days = articles["day"].to_physical().to_numpy()

        ranked = articles.with_row_index("row").sort(
            "day", pl.col("article_id").str.len_chars(), "article_id"
        )
        self._order = ranked["row"].to_numpy().astype(np.int64)
        exact = ranked.select(pl.col("row").first().over("text_hash")).to_series()
        self._exact = exact.to_numpy().astype(np.int64)
        self._signatures = _signatures(self._keys, words.article_starts, _MULTIPLIERS)
        self._earlier = _earlier_in_bucket(self._signatures, self._order)

    def originals(self, named: Mask) -> NDArray[np.int64]:
        """For each article, the row of the one that counts for it: its own, if it is no copy."""
        originals: NDArray[np.int64] = _originals(
            self._order,
            self._exact,
            self._earlier,
            self._signatures,
            self._days,
            self._keys,
            np.maximum(self._sorts, named[self._is_word] * np.int8(_NAME)),
            self._starts,
        )
        return originals


def _earlier_in_bucket(
    signatures: NDArray[np.uint32], order: NDArray[np.int64]
) -> NDArray[np.int64]:
    """For each band and article, the last article before it with the same values, or -1."""
    earlier = np.full((_BANDS, len(order)), -1, np.int64)
    shifts = np.arange(_ROWS, dtype=np.uint64)[:, None] * 16
    for band, values in enumerate(np.split(signatures[order].T.astype(np.uint64, "C"), _BANDS)):
        buckets = (values << shifts).sum(axis=0)
        ranks = np.argsort(buckets, kind="stable")
        same = np.flatnonzero(buckets[ranks[1:]] == buckets[ranks[:-1]])
        earlier[band, order[ranks[same + 1]]] = order[ranks[same]]
    return earlier


@kernel
def _shingles(keys: NDArray[np.int32]) -> NDArray[np.uint32]:
    shingles = np.zeros(max(0, len(keys) - _SHINGLE + 1), np.uint32)
    for first in range(len(shingles)):
        mixed = np.uint64(0)
        for offset in range(_SHINGLE):
            mixed = (mixed + np.uint64(keys[first + offset] + 1)) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(29)
        shingles[first] = mixed >> np.uint64(32)
    return shingles


@kernel
def _signatures(
    keys: NDArray[np.int32], starts: NDArray[np.int64], multipliers: NDArray[np.uint32]
) -> NDArray[np.uint32]:
    signatures = np.zeros((len(starts) - 1, len(multipliers)), np.uint32)
    for article in range(len(signatures)):
        shingles = _shingles(keys[starts[article] : starts[article + 1]])
        for column, multiplier in enumerate(multipliers):
            least = np.uint32(0xFFFFFFFF)
            for index in range(len(shingles)):
                least = min(least, np.uint32(shingles[index] * multiplier))
            signatures[article, column] = least
    return signatures


@kernel
def _originals(
    order: NDArray[np.int64],
    exact: NDArray[np.int64],
    earlier: NDArray[np.int64],
    signatures: NDArray[np.uint32],
    days: NDArray[np.int32],
    keys: NDArray[np.int32],
    sorts: NDArray[np.int8],
    starts: NDArray[np.int64],
) -> NDArray[np.int64]:
    originals = np.arange(len(order))
    tried_for = np.full(len(order), -1)
    for rank, article in enumerate(order):
        originals[article] = originals[exact[rank]]
        for band in range(_BANDS):
            neighbour = article
            for _ in range(_CANDIDATES_A_BAND):
                neighbour = earlier[band, neighbour]
                if neighbour < 0 or originals[article] != article:
                    break
                # Only originals are compared with, so that small changes cannot add up.
                other = originals[neighbour]
                if tried_for[other] == article:
                    continue
                tried_for[other] = article
                agreement = (signatures[article] == signatures[other]).mean()
                gap = days[article] - days[other]
                if agreement >= LEAST_RESEMBLANCE - 0.2 and _is_copy(
                    keys, sorts, starts[2 * article :], starts[2 * other :], gap
                ):
                    originals[article] = other
    return originals


@kernel
def _is_copy(
    keys: NDArray[np.int32],
    sorts: NDArray[np.int8],
    one: NDArray[np.int64],
    other: NDArray[np.int64],
    days_apart: int,
) -> bool:
    """`one` and `other` begin with where the headline, the body and the next article start."""
    keys_a, keys_b = keys[one[0] : one[2]], keys[other[0] : other[2]]
    sorts_a, sorts_b = sorts[one[0] : one[2]], sorts[other[0] : other[2]]
    # A template with another subject: each headline has a word that the other article lacks.
    telling = _CONTENT if min(len(keys_a), len(keys_b)) < SHORT_ITEM else _NAME
    head_a, head_b = one[1] - one[0], other[1] - other[0]
    if _missing(keys_a[:head_a][sorts_a[:head_a] >= telling], keys_b) and _missing(
        keys_b[:head_b][sorts_b[:head_b] >= telling], keys_a
    ):
        return False
    facts_a, facts_b = np.unique(keys_a[sorts_a >= _FACT]), np.unique(keys_b[sorts_b >= _FACT])
    changed = min(_missing(facts_a, keys_b), _missing(facts_b, keys_a))
    # A table with other figures on another day is that day's table.
    is_table = (sorts_a == _FACT).sum() > TABLE_SHARE * len(sorts_a)
    may_change = days_apart <= (0 if is_table else CORRECTION_DAYS)
    allowed = CHANGED_FACTS * min(len(facts_a), len(facts_b))
    if days_apart == 0 and telling == _NAME:
        allowed = max(allowed, 1)
    if changed > may_change * allowed:
        return False
    shingles_a, shingles_b = np.unique(_shingles(keys_a)), np.unique(_shingles(keys_b))
    only_a = _missing(shingles_a, shingles_b)
    shared = len(shingles_a) - only_a
    return bool(shared > 0 and shared >= LEAST_RESEMBLANCE * (len(shingles_b) + only_a))


@kernel
def _missing(wanted: NDArray[np.integer], held: NDArray[np.integer]) -> int:
    present, missing = set(held), 0
    for value in wanted:
        missing += value not in present
    return missing
