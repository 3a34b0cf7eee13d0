"""Labelling one window: its spans, their threads and their turning points."""

from collections.abc import Iterable
from datetime import date
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.labels.choice import label_frame, label_topics
from storyriver.labels.excerpts import joined
from storyriver.labels.labeller import FittedTopics
from storyriver.labels.threads import STORYLINE_ARTICLES, storyline_threads, thread_tables
from storyriver.labels.turns import label_turns
from storyriver.lake import Output, Snapshot
from storyriver.settings import Settings
from storyriver.stages.passages import load_passages
from storyriver.tables.labels import SPAN_LABELS, SPAN_THREAD_ARTICLES, SPAN_THREADS, TURN_LABELS
from storyriver.tables.model import ASSIGNMENTS, MODEL_TERMS, TOPIC_WORDS
from storyriver.tables.storylines import TOPIC_ARTICLES, TOPIC_PRESENCE, TOPIC_STEPS
from storyriver.text.passages import Passages
from storyriver.topics.corpus import flat
from storyriver.topics.crew import crew_of

_PLACE = ("topic", "slice_start")


def label_window(snapshot: Snapshot, settings: Settings, key: str) -> Output:
    places = window_spans(snapshot, key)
    spans = places.group_by("span", maintain_order=True).agg(
        pl.col("topic").get(pl.col("articles").arg_max())
    )
    if spans.is_empty():
        return Output()
    fitted = fitted_window(snapshot, key, settings.labeller)
    with crew_of(settings.workers) as crew:
        fits = [
            crew.begin(partial(storyline_threads, fitted, span, settings))
            for span in range(spans.height)
        ]
        label_the_turns = crew.begin(partial(_turn_labels, snapshot, settings, key))
        frames = {SPAN_LABELS: spans.hstack(label_frame(label_topics(fitted, settings)))}
        threads = [
            [table.with_columns(span=span) for table in thread_tables(found, settings)]
            for span, fit in enumerate(fits)
            if (found := fit())
        ]
        frames[TURN_LABELS] = label_the_turns()
    if threads:
        frames[SPAN_THREADS], frames[SPAN_THREAD_ARTICLES] = map(
            pl.concat, zip(*threads, strict=True)
        )
    start = date.fromisoformat(key)
    return Output(
        {table: frame.with_columns(window_start=start) for table, frame in frames.items()}
    )


def _turn_labels(snapshot: Snapshot, settings: Settings, key: str) -> pl.DataFrame:
    turns = snapshot.read(TOPIC_STEPS, key).filter("is_turn")
    labels = []
    if turns.height:
        wanted = [*flat(turns["articles_after"]), *flat(turns["articles_before"])]
        # A step across the boundary has its evidence in the adjoining window.
        windows = {key, *snapshot.units("model")[key].facts["context"]}
        windows &= snapshot.units("vocabulary").keys()
        passages = joined([load_passages(snapshot, window, wanted) for window in sorted(windows)])
        labels = label_turns(passages, turns, settings.language)
    return turns.with_columns(label=pl.Series(labels, dtype=pl.String))


def window_spans(snapshot: Snapshot, key: str) -> pl.DataFrame:
    """Each span's topic and articles in the window's own slices. Spans count from 0."""
    places = snapshot.read(TOPIC_PRESENCE, key).filter(~pl.col("is_context"))
    return places.select("span", *_PLACE, "articles").sort("span", "slice_start")


def fitted_window(snapshot: Snapshot, key: str, labeller: str) -> FittedTopics:
    """With a topic for each span, and the articles that the labeller reads."""
    places = window_spans(snapshot, key)
    spans = places["span"].n_unique()
    carriers = snapshot.read(TOPIC_ARTICLES, key).join(places, _PLACE)
    wanted: Iterable[str] | None = None
    # The other labellers count over every article, as their papers do.
    if labeller == "phrases":
        ranked = carriers.sort("weight", "article_id", descending=[True, False])
        wanted = ranked.group_by("span").head(STORYLINE_ARTICLES)["article_id"].unique()
    passages = load_passages(snapshot, key, wanted)
    rows = passages.articles.select("article_id").with_row_index("row")

    weights = np.zeros((rows.height, spans), np.float32)
    carriers = carriers.join(rows, "article_id")
    weights[carriers["row"].to_numpy(), carriers["span"].to_numpy()] = carriers["weight"].to_numpy()
    terms = snapshot.read(MODEL_TERMS, key)["term"]
    token_terms = _token_terms(passages, terms)
    assigned = rows.join(
        snapshot.scan(ASSIGNMENTS, key).select("article_id", "slice_start", "topics").collect(),
        "article_id",
        maintain_order="left",
    )
    token_spans = np.full(len(token_terms), -1, np.int32)
    token_spans[token_terms >= 0] = _assigned_spans(assigned, places)
    words = _span_words(snapshot.scan(TOPIC_WORDS, key), places, (spans, len(terms)))
    return FittedTopics(passages, terms.to_list(), token_terms, token_spans, words, weights)


def _token_terms(passages: Passages, terms: pl.Series) -> NDArray[np.int32]:
    modelled = pl.when(pl.col("term_id").is_not_null()).then("term")
    numbers = modelled.replace_strict(terms, range(len(terms)), default=-1, return_dtype=pl.Int32)
    return passages.lexicon.select(numbers.fill_null(-1)).to_series().to_numpy()[passages.forms]


def _assigned_spans(assigned: pl.DataFrame, places: pl.DataFrame) -> NDArray[np.int32]:
    """The span of each modelled token, or -1 where its topic is none in that slice."""
    topics = flat(assigned["topics"])
    days = np.union1d(assigned["slice_start"].to_numpy(), places["slice_start"].to_numpy())
    count = max(topics.max(initial=0), places["topic"].to_numpy().max(initial=0)) + 1
    spans = np.full((len(days), count), -1, np.int32)
    slices = days.searchsorted(places["slice_start"].to_numpy())
    spans[slices, places["topic"].to_numpy()] = places["span"].to_numpy()
    slices = days.searchsorted(assigned["slice_start"].to_numpy()).astype(np.int16)
    return np.asarray(spans[np.repeat(slices, assigned["topics"].list.len().to_numpy()), topics])


def _span_words(
    topic_words: pl.LazyFrame, places: pl.DataFrame, shape: tuple[int, int]
) -> NDArray[np.float32]:
    used = topic_words.filter(pl.col("tokens") > 0).join(places.lazy(), _PLACE)
    spans, terms, tokens = used.select("span", "term_id", "tokens").collect().to_numpy().T
    counts = np.zeros(shape, np.float32)
    np.add.at(counts, (spans, terms), tokens.astype(np.float32))
    counts /= np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return counts
