"""Between the lake's tables and the arrays of a topic model."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.lake import Snapshot, Unit
from storyriver.settings import Settings
from storyriver.tables.declaration import Table
from storyriver.tables.model import (
    ARTICLE_TOPICS,
    ASSIGNMENTS,
    MODEL_TERMS,
    TOPIC_SLICES,
    TOPIC_WORDS,
)
from storyriver.tables.text import DOCUMENTS, TERMS
from storyriver.topics import kernels
from storyriver.topics.arrays import gather
from storyriver.topics.carrying import carried_over
from storyriver.topics.corpus import Corpus, as_lists, flat
from storyriver.topics.dynamic import fit_dynamic
from storyriver.topics.fit import DriftingWords, DynamicFit, Start, Timeline, sum_rows

_CONTEXT_SLICES = 2
_HELD_OUT_ONE_IN = 50
_LEAST_WEIGHT = 0.01
# With fewer articles than this, a word of one article may be all that there is to go on.
_FEW_ARTICLES = 20


@dataclass(frozen=True)
class Window:
    """A window's articles and its context, as a model sees them."""

    start: date
    articles: pl.DataFrame
    """`article_id`, `day`, `slice_start`, `is_context` and `held_out`, in the corpus's order."""
    terms: pl.DataFrame
    """`term` and `is_name`, in the order of their numbers."""
    timeline: Timeline


def gather_window(
    snapshot: Snapshot, settings: Settings, key: str, context: Sequence[str] = ()
) -> Window:
    """The window's articles, with the nearest slices of the windows in `context`."""
    grid, start = settings.grid, date.fromisoformat(key)
    reach = grid.shift(start, -_CONTEXT_SLICES), grid.shift(grid.window_end(start), _CONTEXT_SLICES)
    vocabularies = {other: snapshot.read(TERMS, other) for other in (key, *context)}
    terms = vocabularies[key].select("term", "is_name")
    for other in context:
        unknown = vocabularies[other].filter(_numbers(vocabularies[other], terms).is_null())
        terms = pl.concat([terms, unknown.select(terms.columns)]).sort("term")

    frames, tokens = [], []
    for other in sorted(vocabularies):
        within = pl.col("day").is_between(*reach, closed="left")
        documents = snapshot.scan(DOCUMENTS, other).filter(within).collect()
        numbers = _numbers(vocabularies[other], terms).to_numpy()
        tokens.append(gather(numbers, flat(documents["terms"])))
        length = pl.col("terms").list.len()
        frames.append(documents.select("article_id", "day", length=length, is_context=other != key))
    articles = grid.with_slice_start(pl.concat(frames))
    corpus = Corpus.from_lengths(np.concatenate(tokens), articles["length"].to_numpy(), len(terms))

    few = len(articles) < _FEW_ARTICLES
    known = kernels.article_frequencies(corpus.terms, corpus.starts, len(terms)) >= (
        1 if few else 2
    )
    hashes = np.array([zlib.crc32(id_.encode()) for id_ in articles["article_id"]])
    articles = articles.with_columns(held_out=(hashes % _HELD_OUT_ONE_IN == 0) & (not few))
    timeline = _timeline(corpus.with_terms(known), articles, settings)
    return Window(start, articles.drop("length"), terms.filter(known), timeline)


def load_window(snapshot: Snapshot, settings: Settings, key: str) -> tuple[Window, DynamicFit]:
    """A fitted window, back from its tables. Its articles' tiny weights are zero."""
    terms = snapshot.read(MODEL_TERMS, key).select("term", "is_name")
    assigned = snapshot.read(ASSIGNMENTS, key)
    articles = assigned.select("article_id", "day", "slice_start", "is_context", "held_out")
    timeline = _timeline(Corpus.from_lists(assigned["terms"], len(terms)), articles, settings)
    slices = len(timeline.filled)
    topic_slices, words = snapshot.read(TOPIC_SLICES, key), snapshot.read(TOPIC_WORDS, key)
    alpha = topic_slices["alpha"].gather_every(slices).cast(pl.Float32).to_numpy()
    weights = _article_topics(snapshot, snapshot.units("model")[key])
    drifting = DriftingWords(
        topics=words["topic"].gather_every(slices).to_numpy(),
        terms=words["term_id"].gather_every(slices).to_numpy(),
        tokens=words["tokens"].to_numpy().reshape(-1, slices),
        probabilities=words["probability"].to_numpy().reshape(-1, slices),
        unseen=topic_slices["unseen_probability"].to_numpy().reshape(-1, slices),
    )
    window = Window(date.fromisoformat(key), articles, terms, timeline)
    return window, DynamicFit(flat(assigned["topics"]), alpha, weights, drifting)


def start_from(snapshot: Snapshot, parent: Unit, window: Window) -> Start:
    """The parent's fit, in this window's term numbers."""
    earlier = snapshot.read(MODEL_TERMS, parent.key)
    renumbered = _numbers(earlier, window.terms)
    numbers = earlier.select("term_id", number=renumbered).drop_nulls().lazy()
    used = (
        snapshot.scan(TOPIC_WORDS, parent.key).filter(pl.col("tokens") > 0).join(numbers, "term_id")
    )
    counts = used.group_by("number", "topic").agg(pl.col("tokens").sum()).collect()
    term_counts = np.zeros((len(window.terms), parent.facts["topics"]), np.float32)
    term_counts[counts["number"].to_numpy(), counts["topic"].to_numpy()] = counts["tokens"]
    ids = window.articles.select("article_id").with_row_index("row").lazy()
    assigned = snapshot.scan(ASSIGNMENTS, parent.key).join(ids, "article_id").sort("row")
    known = assigned.select("row", "article", "terms", "topics").collect()
    before = Corpus.from_lists(known["terms"], len(window.terms))
    return carried_over(
        window.timeline.corpus,
        term_counts,
        known["row"].to_numpy(),
        replace(before, terms=gather(renumbered.fill_null(-1).to_numpy(), before.terms)),
        flat(known["topics"]),
        _article_topics(snapshot, parent)[known["article"].to_numpy()],
    )


def fit(window: Window, topics: int, settings: Settings, start: Start | None = None) -> DynamicFit:
    engine = fit_dynamic
    if settings.engine == "ldaseq":
        from storyriver.topics.ldaseq import fit_ldaseq as engine
    seed = settings.seed + (window.start.toordinal() << 32)
    return engine(
        window.timeline,
        topics,
        drift=settings.drift,
        seed=seed,
        start=start,
        workers=settings.workers,
    )


def tables(window: Window, fitted: DynamicFit) -> dict[Table, pl.DataFrame]:
    corpus, words, topics = window.timeline.corpus, fitted.words, len(fitted.alpha)
    slices = window.articles.select("slice_start", "is_context").unique(maintain_order=True)
    by_topic = pl.DataFrame({"topic": np.arange(topics), "alpha": fitted.alpha})
    by_word = pl.DataFrame({"topic": words.topics, "term_id": words.terms})
    articles, carried = np.nonzero(fitted.article_topics >= _LEAST_WEIGHT)
    frames = {
        MODEL_TERMS: window.terms.with_row_index("term_id"),
        TOPIC_SLICES: by_topic.join(slices, how="cross", maintain_order="left_right").with_columns(
            tokens=sum_rows(words.topics, words.tokens, topics).ravel(),
            unseen_probability=words.unseen.ravel(),
        ),
        TOPIC_WORDS: by_word.join(slices, how="cross", maintain_order="left_right").with_columns(
            tokens=words.tokens.ravel(), probability=words.probabilities.ravel()
        ),
        ARTICLE_TOPICS: pl.DataFrame(
            {
                "article": articles,
                "topic": carried,
                "weight": fitted.article_topics[articles, carried],
            }
        ),
        ASSIGNMENTS: window.articles.with_row_index("article").with_columns(
            terms=as_lists(corpus.terms, corpus.starts),
            topics=as_lists(fitted.blind_assignments, corpus.starts),
        ),
    }
    return {table: frame.with_columns(window_start=window.start) for table, frame in frames.items()}


def _article_topics(snapshot: Snapshot, fitted: Unit) -> NDArray[np.float32]:
    weights = np.zeros((fitted.rows[ASSIGNMENTS.name], fitted.facts["topics"]), np.float32)
    stored = snapshot.read(ARTICLE_TOPICS, fitted.key)
    weights[stored["article"].to_numpy(), stored["topic"].to_numpy()] = stored["weight"].to_numpy()
    return weights


def _numbers(others: pl.DataFrame, terms: pl.DataFrame) -> pl.Series:
    """The row in `terms` of each of another window's terms, or null.

    One window may take a word for a name, and its neighbour not; it is still the same word.
    """
    lower = pl.col("term").str.to_lowercase()
    numbered = terms.lazy().select("term").with_row_index("exact")
    by_lower = numbered.group_by(lower=lower).agg(loose=pl.max("exact"))
    return (
        others.lazy()
        .select("term", lower=lower)
        .join(numbered, "term", "left", maintain_order="left")
        .join(by_lower, "lower", "left", maintain_order="left")
        .select(pl.coalesce("exact", "loose").cast(pl.Int32))
        .collect()
        .to_series()
    )


def _timeline(corpus: Corpus, articles: pl.DataFrame, settings: Settings) -> Timeline:
    starts = articles["slice_start"]
    numbers = {start: settings.grid.slice_number(start) for start in starts.unique()}
    slice_numbers = starts.replace_strict(numbers, return_dtype=pl.Int64).to_numpy()
    return Timeline(corpus, slice_numbers, articles["held_out"].to_numpy())
