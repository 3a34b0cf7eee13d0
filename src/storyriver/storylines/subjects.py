"""The exact test for a new subject: one word that is suddenly in many of a storyline's articles.

One bid among two hundred takeover reports hardly moves their cosine, yet it is the week's news.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.special import gammaln

from storyriver.storylines.fit import Carriers, Floats, Ints
from storyriver.topics.kernels import kernel

_LEAST_HOLDERS = 5
_LEAST_GROWTH = 3
_LEAST_OWN = 0.4
_CREDIBLE = 0.004
# In a slice where a storyline has this much weight, a subject has half its strength.
_THIN_WEIGHT = 5


@dataclass(frozen=True)
class Subject:
    p_value: float = 1.0
    strength: float = 0.0
    """How much the root of its share of the storyline's weight rose."""
    term_ids: tuple[int, ...] = ()
    """The terms that name it, the strongest first."""


class SubjectTest:
    """For one topic. `held` and `days` have each carrier's terms and day."""

    def __init__(self, carriers: Carriers, held: sp.csr_array, days: Ints) -> None:
        self._carriers, self._days = carriers, days
        self._term_ids = np.flatnonzero(np.bincount(held.indices) >= _LEAST_HOLDERS)
        self._held, self._terms = held[:, self._term_ids], held.shape[1]

    def new_subject(self, current: Ints, previous: Ints, older: Ints) -> Subject:
        """Given the rows of the slice, of the one before and of those before that."""
        now, last, before = (_holders(self._held, rows) for rows in (current, previous, older))
        holders, earlier = now + last + before, np.r_[previous, older]
        # Half an article keeps a thin slice from passing for one in which the word was absent.
        has_grown = now / len(current) >= _LEAST_GROWTH * (last + 0.5) / len(previous)
        # A word that the fit gives to another topic is that one's news, mentioned here in passing.
        own = np.zeros(self._terms, np.int32)
        own[self._carriers.term_ids] = _holders(self._carriers.words, current)
        is_own = own[self._term_ids] >= _LEAST_OWN * now
        columns = np.flatnonzero((now >= _LEAST_HOLDERS) & has_grown & is_own)
        if not len(columns):
            return Subject()
        p_values = self._p_values(columns, holders, current, len(current) + len(earlier))
        credible = columns[p_values <= _CREDIBLE]
        if not len(credible):
            return Subject()

        weights, held = self._carriers.weights, self._held[:, credible]
        after, until_now = (
            np.sqrt(weights[rows] @ held[rows] / weights[rows].sum()) for rows in (current, earlier)
        )
        rises = (after - until_now) / (1 + _THIN_WEIGHT / weights[current].sum())
        term_ids = self._term_ids[credible[np.argsort(-rises, kind="stable")]]
        return Subject(float(p_values.min()), float(rises.max()), tuple(term_ids))

    def _p_values(self, columns: Ints, holders: Ints, current: Ints, articles: int) -> Floats:
        # News breaks on one day, so each day is tried too.
        days = self._days[current]
        periods = [current, *(current[days == day] for day in np.unique(days))]
        found = np.array([_holders(self._held, rows)[columns] for rows in periods])
        drawn = np.array([[len(rows)] for rows in periods])
        # A word too rare ever to pass is not tried, and so costs the others nothing (Tarone).
        least = np.log(_CREDIBLE / 100) / np.log(drawn / articles)
        tried = (holders >= np.maximum(least, _LEAST_HOLDERS)).sum(axis=1, keepdims=True)
        holders = holders[columns].astype(np.int64)
        tails = tried * _upper_tail(found, holders, drawn, articles)
        whole, *by_day = np.where(holders >= least, tails, 1)
        if len(by_day) == 1:
            return np.asarray(whole)
        # Together the days get half the chance of error.
        return np.asarray(2 * np.minimum(whole, len(by_day) * np.min(by_day, axis=0)))


def _holders(matrix: sp.csr_array, rows: Ints) -> Ints:
    """For each column, how many of these rows have it."""
    return _count_columns(matrix.indptr, matrix.indices, rows, matrix.shape[1])


@kernel
def _count_columns(starts: Ints, columns: Ints, rows: Ints, width: int) -> Ints:
    counts = np.zeros(width, np.int32)
    for row in rows:
        for column in columns[starts[row] : starts[row + 1]]:
            counts[column] += 1
    return counts


def _upper_tail(found: Ints, holders: Ints, drawn: Ints, articles: int) -> Floats:
    """A bound on the chance that so many of a term's holders, or more, fall in the one slice.

    The hypergeometric tail falls at least as fast as its first two terms do.
    """

    def log_choose(n: Ints | int, k: Ints | int) -> Floats:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    others = articles - holders
    first = np.exp(
        log_choose(holders, found) + log_choose(others, drawn - found) - log_choose(articles, drawn)
    )
    fall = (holders - found) * (drawn - found) / ((found + 1) * (others - drawn + found + 1))
    return np.where(fall < 1, first / np.maximum(1 - fall, 1e-12), 1)
