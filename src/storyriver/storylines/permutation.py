"""The permutation test for a shift in a storyline's words from one slice to another."""

from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp

from storyriver.storylines.fit import Floats, Ints
from storyriver.topics.kernels import kernel

_AT_ONCE = 100


@dataclass
class ShiftTest:
    """Whether two slices' articles differ by more than chance. More shuffles sharpen it."""

    words: sp.csr_array
    """A row an article, those of the earlier slice first."""
    earlier: int
    rng: np.random.Generator
    distance: float = field(init=False)
    """Known, as is all the rest, once it has been shuffled."""
    shuffles: int = 0
    as_large: int = 0
    _shuffled_sum: float = 0.0

    @property
    def strength(self) -> float:
        return self.distance - self._shuffled_sum / self.shuffles

    @property
    def p_value(self) -> float:
        return (1 + self.as_large) / (1 + self.shuffles)

    def shuffle(self, times: int) -> None:
        found = self._distances(times)
        self.distance, distances = float(found[0]), found[1:]
        self.shuffles += times
        self.as_large += int((distances >= self.distance - 1e-9).sum())
        self._shuffled_sum += float(distances.sum())

    def _distances(self, times: int) -> Floats:
        words, rows = self.words, self.words.shape[0]
        # The distance is the same from either side, so only the smaller is drawn.
        order = np.arange(rows) if 2 * self.earlier <= rows else np.arange(rows)[::-1].copy()
        return _shuffled_distances(
            words.indptr.astype(np.uint32),
            words.indices.astype(np.uint16),
            words.data.astype(np.float64, copy=False),
            np.bincount(words.indices, words.data, words.shape[1]),
            order,
            min(self.earlier, rows - self.earlier),
            times,
            self.rng,
        )


@kernel
def _shuffled_distances(
    starts: Ints,
    columns: Ints,
    values: Floats,
    total: Floats,
    order: Ints,
    drawn: int,
    shuffles: int,
    rng: np.random.Generator,
) -> Floats:
    """1 - cosine between the first `drawn` rows and the rest: as they stand, then shuffled."""
    distances = np.ones(shuffles + 1)
    # A column a shuffle, so that each word is added to many at a time.
    is_drawn, sides = np.empty((len(order), _AT_ONCE)), np.empty((len(total), _AT_ONCE))
    for first in range(0, shuffles + 1, _AT_ONCE):
        is_drawn[:], sides[:] = 0, 0
        count = min(_AT_ONCE, shuffles + 1 - first)
        for shuffle in range(count):
            for place in range(drawn):
                if first + shuffle:
                    other = place + int(rng.random() * (len(order) - place))
                    order[place], order[other] = order[other], order[place]
                is_drawn[order[place], shuffle] = 1
        for row in range(len(order)):
            for entry in range(starts[row], starts[row + 1]):
                column, value = columns[entry], values[entry]
                for shuffle in range(_AT_ONCE):
                    sides[column, shuffle] += value * is_drawn[row, shuffle]
        for shuffle in range(count):
            distances[first + shuffle] -= _cosine_to_rest(sides[:, shuffle], total)
    return distances


@kernel
def _cosine_to_rest(side: Floats, total: Floats) -> float:
    product = square = other_square = 0.0
    for column in range(len(total)):
        rest = total[column] - side[column]
        product += side[column] * rest
        square += side[column] * side[column]
        other_square += rest * rest
    return product / np.sqrt(square * other_square) if square * other_square > 1e-9 else 0.0
