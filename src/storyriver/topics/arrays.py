"""Passes over an array with a value a token. NumPy's would first widen every index to 64 bits."""

import numpy as np
from numpy.typing import NDArray

from storyriver.topics.kernels import Array, kernel


def gather(values: Array, ids: NDArray[np.int32]) -> Array:
    """`values[ids]`, for ids that are not negative."""
    found = np.empty(len(ids), values.dtype)
    # As plain bits, so that one compiled loop serves all the types of a size.
    bits = f"u{values.itemsize}"
    _gather(_frozen(values).view(bits), _frozen(ids), found.view(bits))
    return found


def tallies(ids: NDArray[np.int32], size: int, where: Array | None = None) -> NDArray[np.int64]:
    """How often each id below `size` occurs."""
    counts = np.zeros(size, np.int64)
    _tally(_frozen(ids), _frozen(np.ones(len(ids), np.bool_) if where is None else where), counts)
    return counts


def sums(values: Array, starts: NDArray[np.int64]) -> NDArray[np.int64]:
    """The sum of each run of whole numbers or truth values; runs may be empty."""
    totals: NDArray[np.int64] = _sums(_frozen(values), _frozen(starts))
    return totals


def _frozen(values: Array) -> Array:
    """Numba would compile once for arrays that can be written to, and again for the others."""
    view = np.ascontiguousarray(values).view()
    view.flags.writeable = False
    return view


@kernel
def _gather(values: Array, ids: Array, found: Array) -> None:
    for at in range(len(ids)):
        if np.uint32(ids[at]) >= len(values):
            raise IndexError("An id is out of range")
        found[at] = values[np.uint32(ids[at])]


@kernel
def _tally(ids: Array, where: Array, counts: Array) -> None:
    for at in range(len(ids)):
        if np.uint32(ids[at]) >= len(counts):
            raise IndexError("An id is out of range")
        counts[np.uint32(ids[at])] += where[at]


@kernel
def _sums(values: Array, starts: Array) -> Array:
    totals = np.zeros(len(starts) - 1, np.int64)
    for run in range(len(totals)):
        totals[run] = values[starts[run] : starts[run + 1]].sum()
    return totals
