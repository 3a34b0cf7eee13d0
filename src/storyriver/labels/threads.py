"""An event's threads: LDA over its own vocabulary, and a label for each."""

from dataclasses import replace

import numpy as np
import polars as pl

from storyriver.labels.choice import label_frame, label_topics
from storyriver.labels.excerpts import openings
from storyriver.labels.labeller import FittedTopics
from storyriver.settings import LakeSettings
from storyriver.text.passages import Passages
from storyriver.text.vocabulary import modelled_roles
from storyriver.topics.arrays import sums
from storyriver.topics.corpus import Corpus
from storyriver.topics.kernels import article_frequencies
from storyriver.topics.lda import fit_lda

PAPER_SWEEPS = 500
STORYLINE_ARTICLES = 150

_QUICK_SWEEPS = 40
_LEAST_WEIGHT = 0.25
_LEAST_ARTICLES = 40
_ARTICLES_A_THREAD = 20
_MOST_THREADS = 4


def fit_threads(
    passages: Passages, threads: int, settings: LakeSettings, sweeps: int = PAPER_SWEEPS
) -> FittedTopics | None:
    """None if the articles hold no term at all."""
    term = pl.col("term")
    counts = pl.col("role").is_in(list(modelled_roles(settings.stop_list)))
    counts &= ~term.str.to_lowercase().is_in(" ".join(settings.stop_words).lower().split() or [""])
    form_terms = passages.lexicon.select(pl.when(counts).then(term)).to_series()
    terms = form_terms.drop_nulls().unique().sort()
    token_terms = (form_terms.rank("dense").cast(pl.Int32) - 1).fill_null(-1).to_numpy()
    token_terms = token_terms[passages.forms]
    counted = token_terms >= 0
    corpus = Corpus.from_lengths(token_terms[counted], sums(counted, passages.starts), len(terms))
    if not len(corpus.terms):
        return None

    # A term of one article links it to no other; but a tiny event may have no other terms.
    frequencies = article_frequencies(corpus.terms, corpus.starts, len(terms))
    kept = frequencies >= min(2, frequencies.max())
    counted[counted] = kept[corpus.terms]
    corpus = corpus.with_terms(kept)
    lda = fit_lda(corpus, threads, seed=settings.seed, sweeps=sweeps)
    token_terms, token_topics = np.full((2, len(counted)), -1, np.int32)
    token_terms[counted], token_topics[counted] = corpus.terms, lda.assignments
    words = terms.filter(kept).to_list()
    return FittedTopics(
        passages, words, token_terms, token_topics, lda.topic_words, lda.article_topics
    )


def storyline_threads(
    window: FittedTopics, topic: int, settings: LakeSettings
) -> FittedTopics | None:
    """As `fit_threads`, but quickly: from the openings of a topic's strongest articles."""
    weights = window.article_topics[:, topic]
    strongest = np.argsort(-weights, kind="stable")[:STORYLINE_ARTICLES]
    strongest = np.sort(strongest[weights[strongest] >= _LEAST_WEIGHT])
    if len(strongest) < _LEAST_ARTICLES:
        return None
    threads = min(len(strongest) // _ARTICLES_A_THREAD, _MOST_THREADS)
    fitted = fit_threads(openings(window.passages, strongest), threads, settings, _QUICK_SWEEPS)
    return fitted and replace(fitted, source=(window.passages, strongest))


def thread_tables(
    fitted: FittedTopics, settings: LakeSettings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A row a thread that has tokens, numbered from 1, and a row an article under its main one."""
    told, main = fitted.relevance, fitted.article_topics.argmax(axis=1)
    rows = np.arange(len(main))
    members = (
        fitted.passages.articles.with_columns(
            topic=main, weight=fitted.article_topics[rows, main], told=told[rows, main]
        )
        .filter(pl.col("told") > 0)
        .sort("told", descending=True, maintain_order=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("topic"))
    )
    threads = (
        label_frame(label_topics(fitted, settings))
        .with_columns(
            topic=np.arange(told.shape[1]),
            articles=np.bincount(members["topic"].to_numpy(), minlength=told.shape[1]),
        )
        .filter(pl.col("label") != "")
        .sort("is_story", "articles", descending=True, maintain_order=True)
        .with_row_index("thread", 1)
    )
    return threads, members.join(threads.select("topic", "thread"), "topic")
