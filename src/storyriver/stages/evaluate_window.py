"""Scoring one window: its stored fit and labels, or a trial fit."""

from functools import partial
from importlib import import_module

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.evaluation.label_score import Glossary, label_scores
from storyriver.evaluation.scores import Scores, known_mean, score_fit
from storyriver.lake import Output, Snapshot
from storyriver.settings import Settings
from storyriver.stages import model_tables
from storyriver.stages.model_tables import Window
from storyriver.stages.passages import load_passages
from storyriver.stages.stage import window_days
from storyriver.tables.articles import DAY_ARTICLES
from storyriver.tables.evaluation import TOPIC_SCORES, WINDOW_SCORES
from storyriver.tables.labels import SPAN_LABELS
from storyriver.topics.crew import Crew, crew_of
from storyriver.topics.fit import DynamicFit


def evaluate_window(snapshot: Snapshot, settings: Settings, key: str) -> Output:
    with crew_of(settings.workers) as crew:
        # gensim takes a second to load, which the reading of the window can share.
        crew.begin(partial(import_module, "storyriver.evaluation.npmi"))
        window, fit = model_tables.load_window(snapshot, settings, key)
        score_labels = crew.begin(partial(_label_scores, snapshot, window, fit))
        scores, (topics, by_label) = _score(snapshot, settings, window, fit, crew), score_labels()
    by_topic = [known_mean(by_label[topics == topic]) for topic in range(len(fit.alpha))]
    whole = {"window_start": window.start, **scores.window, "label_score": known_mean(by_label)}
    parts = scores.topics.with_columns(
        window_start=window.start, label_score=pl.Series(by_topic, dtype=pl.Float64)
    )
    return Output({WINDOW_SCORES: pl.DataFrame([whole]), TOPIC_SCORES: parts})


def try_topics(
    snapshot: Snapshot, settings: Settings, key: str, topics: int
) -> dict[str, float | None]:
    """The window's scores with this many topics, from a random start and without context."""
    window = model_tables.gather_window(snapshot, settings, key)
    fit = model_tables.fit(window, topics, settings)
    with crew_of(settings.workers) as crew:
        return _score(snapshot, settings, window, fit, crew).window


def _score(
    snapshot: Snapshot, settings: Settings, window: Window, fit: DynamicFit, crew: Crew
) -> Scores:
    days = window_days(snapshot, settings)[str(window.start)]
    codes = snapshot.scan(DAY_ARTICLES, *days).select("article_id", "codes").collect()
    articles = window.articles.join(codes, "article_id", "left", maintain_order="left")
    own = ~articles["is_context"].to_numpy()
    return score_fit(window.timeline, fit, own, articles["codes"], crew)


def _label_scores(
    snapshot: Snapshot, window: Window, fit: DynamicFit
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """The topic and the score of each label of a story."""
    key = str(window.start)
    spans = snapshot.read(SPAN_LABELS, key).filter("is_story")
    labels, topics = spans["label"].to_list(), spans["topic"].to_numpy()
    unseen = window.timeline.held_out & ~window.articles["is_context"].to_numpy()
    words = load_passages(snapshot, key, article_ids=())
    return topics, label_scores(
        labels,
        fit.article_topics[unseen].T[topics],
        window.timeline.corpus.select(unseen),
        window.terms["term"].to_list(),
        Glossary(words.lexicon, words.separator, labels),
    )
