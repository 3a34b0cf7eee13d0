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


def new_subject(
    carriers: Carriers, held: sp.csr_array, days: Ints, current: Ints, previous: Ints, older: Ints
) -> Subject:
    """`held` and `days` have each carrier's terms and day; the last three are rows, by slice."""
    now, last, before = (_holders(held, rows) for rows in (current, previous, older))
    holders, earlier = now + last + before, np.r_[previous, older]
    # Half an article keeps a thin slice from passing for one in which the word was absent.
    has_grown = now / len(current) >= _LEAST_GROWTH * (last + 0.5) / len(previous)
    # A word that the fit gives to another topic is that one's news, mentioned here in passing.
    own = np.zeros_like(now)
    own[carriers.term_ids] = _holders(carriers.words, current)
    terms = np.flatnonzero((now >= _LEAST_HOLDERS) & has_grown & (own >= _LEAST_OWN * now))
    if not len(terms):
        return Subject()

    articles = len(current) + len(earlier)
    tried = holders[holders >= _LEAST_HOLDERS]
    holders = holders[terms].astype(np.int64)

    def chance(rows: Ints) -> Floats:
        # A word too rare ever to pass is not tried, and so costs the others nothing (Tarone).
        least = np.log(_CREDIBLE / 100) / np.log(len(rows) / articles)
        tail = _upper_tail(_holders(held, rows)[terms], holders, len(rows), articles)
        return np.where(holders >= least, np.count_nonzero(tried >= least) * tail, 1)

    # News breaks on one day, so each day is tried too. Together they get half the chance of error.
    p_values, own_days = chance(current), np.unique(days[current])
    if len(own_days) > 1:
        by_day = [chance(current[days[current] == day]) for day in own_days]
        p_values = 2 * np.minimum(p_values, len(by_day) * np.min(by_day, axis=0))
    credible = terms[p_values <= _CREDIBLE]
    if not len(credible):
        return Subject()

    weights = carriers.weights
    after, until_now = (
        np.sqrt(weights[rows] @ held[rows][:, credible] / weights[rows].sum())
        for rows in (current, earlier)
    )
    rises = (after - until_now) / (1 + _THIN_WEIGHT / weights[current].sum())
    order = np.argsort(-rises, kind="stable")
    return Subject(float(p_values.min()), float(rises.max()), tuple(credible[order]))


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


def _upper_tail(found: Ints, holders: Ints, drawn: int, articles: int) -> Floats:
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
