"""Cutting a topic into spans: runs of slices in which it tells one story.

A topic is only a slot in the model. It may stand idle, picking up stray words, until a story
takes it, and a new story may take it from a dying one.
"""

from dataclasses import dataclass

import numpy as np

from storyriver.storylines.fit import Carriers, Fit, Floats, Ints

LEAST_ARTICLES = 3
TAKEOVER_AFFINITY = 0.25
ABSENT_RATIO = 0.1
"""A story is absent where it has at most this share of the articles that its presence implies."""
LEAST_TO_COMPARE = 5


@dataclass(frozen=True)
class Span:
    number: int
    topic: int
    first: int
    last: int

    @property
    def slices(self) -> range:
        return range(self.first, self.last + 1)

    def within(self, slices: range) -> range:
        return range(max(self.first, slices.start), min(self.last + 1, slices.stop))


def find_spans(fit: Fit) -> list[Span]:
    """The spans that have articles in the window's own slices."""
    spans: list[Span] = []
    for topic, carriers in enumerate(fit.carriers):
        central = carriers.central_sizes
        for run in _Affinities(carriers).cut(range(len(central))):
            present = _present(run, central, fit.slice_sizes)
            span = Span(len(spans), topic, present.start, present.stop - 1)
            enough = central[present].sum() >= LEAST_ARTICLES
            if enough and carriers.sizes[span.within(fit.own)].sum():
                spans.append(span)
    return spans


class _Affinities:
    """Cosines between runs of a topic's slices, as they would be with endless articles.

    A plain cosine between two small samples of one story is low. The mean product of two
    different articles has no such bias, so an article's product with itself is left out.
    """

    def __init__(self, carriers: Carriers) -> None:
        weights = carriers.weights * (np.diff(carriers.words.indptr) > 0)
        sums = carriers.by_slice(carriers.directions, weights)
        count = len(carriers.sizes)
        self._sizes = carriers.sizes
        selves = np.diag(np.bincount(carriers.slices, weights**2, count))
        totals = np.bincount(carriers.slices, weights, count)
        self._products: Floats = sums @ sums.T - selves
        self._pairs = np.outer(totals, totals) - selves

    def cut(self, run: range) -> list[range]:
        """Part the run wherever another story takes the topic over."""
        halves = [(run[:at], run[at:]) for at in range(1, len(run))]
        affinities = [self._between(*pair) for pair in halves]
        if not halves or min(affinities) >= TAKEOVER_AFFINITY:
            return [run]
        before, after = halves[int(np.argmin(affinities))]
        return self.cut(before) + self.cut(after)

    def _between(self, before: range, after: range) -> float:
        if min(self._sizes[before].sum(), self._sizes[after].sum()) < LEAST_TO_COMPARE:
            return 1.0
        own = self._mean_product(before, before) * self._mean_product(after, after)
        return self._mean_product(before, after) / own**0.5 if own > 0 else 1.0

    def _mean_product(self, some: range, others: range) -> float:
        block = slice(some.start, some.stop), slice(others.start, others.stop)
        pairs = self._pairs[block].sum()
        return max(float(self._products[block].sum() / pairs), 0) if pairs > 1e-9 else 0.0


def _present(run: range, central: Ints, sizes: Ints) -> range:
    """The run without the slices at either end from which the story is absent."""
    run = run[_absent(central[run], sizes[run]) :]
    return run[: len(run) - _absent(central[run][::-1], sizes[run][::-1])]


def _absent(central: Ints, sizes: Ints) -> int:
    """How many slices at the start have next to nothing, beside the slice that follows them."""
    if not central.any():
        return len(central)
    absent = int(np.argmax(central > 0))
    seen, exposure = np.cumsum(central), np.cumsum(sizes)
    for start in range(absent + 1, len(central)):
        presence = central[start] / sizes[start]
        # The last slice is checked by itself, or a long idle run would swallow a modest opening.
        if (
            seen[start - 1] <= ABSENT_RATIO * presence * exposure[start - 1]
            and central[start - 1] <= max(1, ABSENT_RATIO * presence * sizes[start - 1])
            and central[:start].max() <= LEAST_ARTICLES <= central[start]
        ):
            absent = start
    return absent
