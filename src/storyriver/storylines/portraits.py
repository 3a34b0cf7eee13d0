"""What a span looks like in each slice: its presence, words, articles, names and neighbours."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from storyriver.storylines.fit import (
    Carriers,
    Fit,
    Ints,
    largest,
    row_range,
    unit_rows,
    used_columns,
)
from storyriver.storylines.spans import Span

SHOWN_WORDS = 30
LEAST_PROBABILITY = 5e-5
"""Rarer terms are never shown and hardly move a cosine, so they need not be read."""

_SPAN_WORDS = 60
_NAMES_A_KIND = 10
_NEIGHBOURS = 8
_LEAST_SIMILARITY = 0.05
_PLACE = ("topic", "slice")


class Names:
    """The names that a window's articles mention."""

    def __init__(self, fit: Fit, mentions: pl.DataFrame) -> None:
        mentions = mentions.join(fit.assignments.select("article_id", "article"), on="article_id")
        self.names = (
            mentions.group_by("name", "kind")
            .len()
            .sort("name", "len", "kind", descending=[False, True, False])
            .unique("name", keep="first", maintain_order=True)
            .select("name", "kind")
            .with_row_index("name_id")
        )
        numbered = mentions.join(self.names, on="name")
        places = numbered["article"].to_numpy(), numbered["name_id"].to_numpy()
        shape = fit.assignments.height, self.names.height
        self._counts = sp.csr_array((np.sqrt(numbered["mentions"].to_numpy()), places), shape)

    def of(self, carriers: Carriers) -> tuple[sp.csr_array, Ints]:
        """The roots of each carrier's counts of names, and the name of each column."""
        return used_columns(self._counts[carriers.articles])


def cells(spans: Sequence[Span]) -> pl.DataFrame:
    rows = [(span.number, span.topic, at) for span in spans for at in span.slices]
    return pl.DataFrame(rows, dict.fromkeys(["span", *_PLACE], pl.Int64), orient="row")


def carrying_articles(fit: Fit, spans: Sequence[Span]) -> pl.DataFrame:
    """Context included. The first in a slice is the nearest to what the slice's articles say."""

    def parts() -> Iterator[dict[str, Any]]:
        for span, carriers, at in _filled(fit, spans, range(fit.slices.height)):
            rows = carriers.rows(at)
            directions, weights = row_range(carriers.directions, rows), carriers.weights[rows]
            scores = directions @ (weights @ directions) * np.sqrt(weights)
            yield {
                "topic": span.topic,
                "slice": at,
                "article": carriers.articles[rows],
                "weight": weights,
                "is_central": carriers.is_central[rows],
                "rank": 1 + np.argsort(np.argsort(-scores, kind="stable")),
            }

    columns = dict.fromkeys([*_PLACE, "article", "rank"], int)
    found = _stack(parts(), columns | {"weight": float, "is_central": bool})
    return found.hstack(fit.assignments.select("article_id", "day")[found["article"]])


def presence(fit: Fit, spans: Sequence[Span], articles: pl.DataFrame) -> pl.DataFrame:
    by_day = articles.group_by(*_PLACE, "day").agg(
        pl.len(), pl.col("is_central").sum(), _ten_thousandths("weight").sum()
    )
    by_slice = (
        by_day.sort("day")
        .group_by(_PLACE)
        .agg(
            articles=pl.col("len").sum(),
            central_articles=pl.col("is_central").sum(),
            weight=pl.col("weight").sum() / 10_000,
            first_day=pl.col("day").min(),
            last_day=pl.col("day").max(),
            peak_day=pl.col("day").get(pl.col("len").arg_max()),
            peak_articles=pl.col("len").max(),
        )
    )
    return (
        cells(spans)
        .join(by_slice, on=_PLACE, how="left")
        .join(fit.slices.drop("slice_start"), on="slice")
        .join(_companions(fit), on=_PLACE)
        .with_columns(
            pl.col("articles", "central_articles", "weight", "peak_articles").fill_null(0)
        )
        .with_columns(
            presence=pl.col("articles") / pl.col("slice_articles"),
            share=pl.col("weight") / pl.col("slice_articles"),
        )
    )


def top_words(fit: Fit, spans: Sequence[Span]) -> pl.DataFrame:
    """Smoothing leaks later words into earlier slices, so only those used by then are shown."""
    probabilities = _probabilities(fit)

    def parts() -> Iterator[dict[str, Any]]:
        for span, carriers, at in _filled(fit, spans, fit.own):
            so_far = carriers.rows(span.within(fit.own).start, at)
            is_used = np.zeros(len(fit.terms), bool)
            is_used[carriers.term_ids[row_range(carriers.words, so_far).indices]] = True
            number = at * fit.topics + span.topic
            row = row_range(probabilities, slice(number, number + 1))
            best = largest(row.data * is_used[row.indices], SHOWN_WORDS)
            yield {
                "topic": span.topic,
                "slice": at,
                "rank": 1 + np.arange(len(best)),
                "term_id": row.indices[best],
                "probability": row.data[best],
            }

    columns = dict.fromkeys([*_PLACE, "rank", "term_id"], int)
    words = _stack(parts(), columns | {"probability": float})
    return words.with_columns(term=fit.terms.gather(words["term_id"]))


def leading_names(fit: Fit, spans: Sequence[Span], names: Names) -> pl.DataFrame:
    def parts() -> Iterator[dict[str, Any]]:
        for span in spans:
            carriers = fit.carriers[span.topic]
            counts, name_ids = names.of(carriers)
            holds, own = counts.sign(), span.within(fit.own)
            articles = carriers.by_slice(holds, np.ones(len(carriers.weights)))
            slices, columns = np.nonzero(articles[own.start : own.stop])
            slices += own.start
            yield {
                "topic": span.topic,
                "slice": slices,
                "name_id": name_ids[columns],
                "weight": carriers.by_slice(holds, carriers.weights)[slices, columns].round(4),
                "articles": articles[slices, columns],
            }

    columns = dict.fromkeys([*_PLACE, "name_id", "articles"], int)
    found = _stack(parts(), columns | {"weight": float})
    return (
        found.hstack(names.names.select("name", "kind")[found["name_id"]])
        .sort("weight", "name_id", descending=[True, False])
        .group_by(*_PLACE, "kind")
        .head(_NAMES_A_KIND)
    )


def similarities(fit: Fit, spans: Sequence[Span]) -> pl.DataFrame:
    """The cosine between topics in each slice, for pairs of which one is near to the other."""
    words = distributions(fit)

    def parts() -> Iterator[dict[str, Any]]:
        for at in fit.own:
            topics = np.array([span.topic for span, _, _ in _filled(fit, spans, range(at, at + 1))])
            if not len(topics):
                continue
            present = words[at * fit.topics + topics]
            cosines = np.triu((present @ present.T).toarray().round(4), 1)
            cosines += cosines.T
            is_near = cosines >= np.sort(cosines)[:, -min(_NEIGHBOURS, len(topics))][:, None]
            some, others = np.nonzero((is_near | is_near.T) & (cosines >= _LEAST_SIMILARITY))
            yield {
                "topic": topics[some],
                "slice": at,
                "other_topic": fit.leaders[at, topics[others]],
                "similarity": cosines[some, others],
            }

    return _stack(parts(), dict.fromkeys([*_PLACE, "other_topic"], int) | {"similarity": float})


def span_words(fit: Fit, spans: Sequence[Span]) -> pl.DataFrame:
    def parts() -> Iterator[dict[str, Any]]:
        for span in spans:
            carriers = fit.carriers[span.topic]
            rows = carriers.rows(span.first, span.last)
            sums = carriers.weights[rows] @ row_range(carriers.directions, rows)
            best = largest(sums, _SPAN_WORDS)
            weights = sums[best] / np.sqrt(np.square(sums[best]).sum())
            yield {"span": span.number, "term_id": carriers.term_ids[best], "weight": weights}

    words = _stack(parts(), {"span": int, "term_id": int, "weight": float})
    return words.with_columns(term=fit.terms.gather(words["term_id"]))


def distributions(fit: Fit) -> sp.csr_array:
    """The model's word distributions, of length 1. Row `slice * topics + topic` is one."""
    return unit_rows(_probabilities(fit))


def _companions(fit: Fit) -> pl.DataFrame:
    """For each topic and slice, the topic whose articles are most nearly the same."""

    def parts() -> Iterator[dict[str, Any]]:
        for at, (start, stop) in enumerate(pairwise([0, *np.cumsum(fit.slice_sizes)])):
            both = (fit.carried[start:stop].T @ fit.carried[start:stop]).toarray()
            either = np.add.outer(both.diagonal(), both.diagonal()) - both
            overlaps = both / np.maximum(either, 1)
            np.fill_diagonal(overlaps, 0)
            yield {
                "topic": np.arange(fit.topics),
                "slice": at,
                "companion": fit.leaders[at, overlaps.argmax(axis=1)],
                "overlap": overlaps.max(axis=1),
            }

    return _stack(parts(), dict.fromkeys([*_PLACE, "companion"], int) | {"overlap": float})


def _probabilities(fit: Fit) -> sp.csr_array:
    words = fit.topic_words
    slices = np.searchsorted(fit.slices["slice_start"].to_numpy(), words["slice_start"].to_numpy())
    topics = words["topic"].to_numpy()
    places = slices * fit.topics + fit.families[topics], words["term_id"].to_numpy()
    shape = fit.slices.height * fit.topics, len(fit.terms)
    return sp.csr_array(
        (words["probability"].to_numpy() * fit.parts[slices, topics], places), shape
    )


def _filled(fit: Fit, spans: Sequence[Span], slices: range) -> Iterator[tuple[Span, Carriers, int]]:
    """Each span in each of those slices in which articles carry it."""
    for span in spans:
        carriers = fit.carriers[span.topic]
        yield from ((span, carriers, at) for at in span.within(slices) if carriers.sizes[at])


def _stack(parts: Iterable[dict[str, Any]], types: dict[str, type]) -> pl.DataFrame:
    """One frame of parts that hold arrays, and scalars that stand for a whole column."""
    columns: dict[str, list[Any]] = {name: [np.zeros(0, kind)] for name, kind in types.items()}
    for part in parts:
        for name, values in zip(part, np.broadcast_arrays(*part.values()), strict=True):
            columns[name].append(values.astype(types[name]))
    return pl.DataFrame({name: np.concatenate(arrays) for name, arrays in columns.items()})


def _ten_thousandths(column: str) -> pl.Expr:
    # Whole numbers add up to the same in any order, and so on any number of cores.
    return (pl.col(column) * 10_000).round().cast(pl.Int64)
