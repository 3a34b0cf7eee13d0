"""What came and went on each step: words, names, and the articles that show it best."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray

from storyriver.storylines.fit import Carriers, Fit, Floats, Ints, largest, row_range
from storyriver.storylines.portraits import Names
from storyriver.storylines.spans import Span
from storyriver.storylines.turning import Verdict, reached
from storyriver.topics.crew import Crew

_WORDS = 10
_SUBJECT_WORDS = 3
_NAMES = 5
_ARTICLES = 3
_LEAST_GROWTH = 1.5
_LEAST_DEVIATIONS = 3
_LEAST_OF_BEST = 0.3
_FEW_WORDS = 5

_SCHEMA: dict[str, Any] = {
    "span": pl.Int64,
    "topic": pl.Int64,
    "slice": pl.Int64,
    "previous": pl.Int64,
    **dict.fromkeys(["distance", "strength", "p_value"], pl.Float64),
    "is_turn": pl.Boolean,
    **dict.fromkeys(["words_in", "words_out", "names_in", "names_out"], pl.List(pl.String)),
    **dict.fromkeys(["articles_after", "articles_before"], pl.List(pl.String)),
}


def explain(
    fit: Fit, spans: Sequence[Span], verdicts: Sequence[Verdict], names: Names, crew: Crew
) -> pl.DataFrame:
    """A row for each slice of each span, tested or not: surges and births need evidence too."""
    tested = {(verdict.step.span, verdict.step.slice): verdict for verdict in verdicts}
    labels = _Labels(
        fit.terms.to_numpy(),
        names.names["name"].to_numpy(),
        fit.assignments["article_id"].to_numpy(),
    )

    def rows_of(number: int) -> list[dict[str, Any]]:
        span, rows = spans[number], []
        carriers = fit.carriers[span.topic]
        witness = _Witness(fit, carriers, names, labels)
        for previous, current in _neighbours(span, fit, carriers):
            row: dict[str, Any] = {"span": span.number, "topic": span.topic, "is_turn": False}
            subject: Sequence[int] = ()
            if verdict := tested.get((span, current)):
                previous, subject = verdict.step.previous, verdict.step.subject.term_ids
                row |= vars(verdict) | {"p_value": verdict.step.p_value}
            row["words_in"], row["names_in"], row["articles_after"] = witness.gained(
                current, previous, subject, is_sure=row["is_turn"]
            )
            row["words_out"], row["names_out"], row["articles_before"] = (
                ([], [], []) if previous is None else witness.gained(previous, current)
            )
            rows.append(row | {"slice": current, "previous": previous})
        return rows

    rows = [row for found in crew.each(rows_of, len(spans)) for row in found]
    return pl.DataFrame({name: [row.get(name) for row in rows] for name in _SCHEMA}, _SCHEMA)


class _Labels(NamedTuple):
    terms: NDArray[Any]
    names: NDArray[Any]
    articles: NDArray[Any]


class _Witness:
    """What one topic's articles say in one slice and not in another."""

    def __init__(self, fit: Fit, carriers: Carriers, names: Names, labels: _Labels) -> None:
        self._carriers, self._labels = carriers, labels
        self._held = fit.vocabularies
        named, self._name_ids = names.of(carriers)
        self._words, self._names = _Usage(carriers, carriers.words), _Usage(carriers, named)

    def gained(
        self, here: int, there: int | None, subject: Sequence[int] = (), is_sure: bool = True
    ) -> tuple[list[str], list[str], list[str]]:
        """Words, names and articles. A new subject's words lead, and so do its articles."""
        carriers, rows = self._carriers, self._carriers.rows(here)
        gains = self._words.gains(here, there, is_sure)
        telling = _telling(gains, _WORDS)
        leading = list(subject[:_SUBJECT_WORDS])
        words = list(dict.fromkeys([*leading, *carriers.term_ids[telling]]))[:_WORDS]
        names = self._name_ids[_telling(self._names.gains(here, there, is_sure), _NAMES)]
        worth = np.zeros_like(gains)
        worth[telling] = gains[telling]
        # The constant lets weight decide where nothing was gained.
        fullness = row_range(carriers.directions, rows) @ worth + 1e-9
        # An article of a word or two is full of them by chance.
        lengths = np.diff(carriers.words.indptr)[rows]
        scores = fullness * carriers.weights[rows] * lengths / (lengths + _FEW_WORDS)
        if leading:
            held = self._held[carriers.articles[rows]]
            scores += scores.max() * held[:, leading[:1]].toarray().ravel()
        articles = carriers.articles[rows][largest(scores, _ARTICLES)]
        return (
            self._labels.terms[words].tolist(),
            self._labels.names[names].tolist(),
            self._labels.articles[articles].tolist(),
        )


class _Usage:
    """How a topic's articles use words, or names, in each slice."""

    def __init__(self, carriers: Carriers, counts: sp.csr_array) -> None:
        sums = carriers.by_slice(counts, np.sqrt(carriers.weights))
        self._shares = sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-9)
        self._holders = carriers.by_slice(counts.sign(), np.ones(counts.shape[0]))
        self._roots, self._sizes = np.sqrt(self._shares), carriers.sizes

    def gains(self, here: int, there: int | None, is_sure: bool) -> Floats:
        """Differences of roots, by which a new word outranks a common one that rose as much.

        Unless a test has made sure of a change, each word must show that it rose beyond chance.
        If none does, as in a surge of more of the same, the slice's main words stand in.
        """
        # One article's quirk is no evidence.
        now = self._roots[here] * (self._holders[here] >= min(self._sizes[here], 2))
        if there is None:
            return np.asarray(now)
        grown = np.flatnonzero((now > 0) & (np.square(now) >= _LEAST_GROWTH * self._shares[there]))
        if not is_sure:
            grown = grown[self._standard_rise(here, there, grown) >= _LEAST_DEVIATIONS]
        gains = np.zeros_like(now)
        gains[grown] = now[grown] - self._roots[there, grown]
        return np.asarray(gains if is_sure or len(grown) else now)

    def _standard_rise(self, here: int, there: int, columns: Ints) -> Floats:
        now, then = self._holders[here, columns], self._holders[there, columns]
        size, other = self._sizes[[here, there]]
        share = (now + then) / (size + other)
        deviation = np.sqrt(share * (1 - share) * (1 / size + 1 / other))
        return np.asarray((now / size - then / other) / np.maximum(deviation, 1e-9))


def _neighbours(span: Span, fit: Fit, carriers: Carriers) -> Iterator[tuple[int | None, int]]:
    previous = None
    for current in span.slices:
        if carriers.sizes[current]:
            if current in reached(span, fit):
                yield previous, current
            previous = current


def _telling(gains: Floats, count: int) -> Ints:
    return largest(gains * (gains >= _LEAST_OF_BEST * gains.max(initial=0)), count)
