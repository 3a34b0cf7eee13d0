"""All the scores of one dynamic fit, for the window and for each topic."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.evaluation.codes import code_agreement
from storyriver.evaluation.coherence import coherence, smoothness, temporal_coherence, uniqueness
from storyriver.evaluation.perplexity import perplexity
from storyriver.topics.cooccurrence import TOP_TERMS, top_terms
from storyriver.topics.crew import ALONE, Crew
from storyriver.topics.fit import DriftingWords, DynamicFit, Timeline, sum_rows


@dataclass(frozen=True)
class Scores:
    window: dict[str, float | None]
    topics: pl.DataFrame


def score_fit(
    timeline: Timeline,
    fit: DynamicFit,
    own: NDArray[np.bool_],
    codes: pl.Series,
    crew: Crew = ALONE,
) -> Scores:
    """Only the `own` articles and their slices are scored. `codes` has a list for every article."""
    corpus, topics = timeline.corpus, len(fit.alpha)
    unseen = own & timeline.held_out
    words = _by_slice(fit.words, corpus.vocabulary_size)
    complete = crew.begin(lambda: perplexity(words, corpus.select(unseen), timeline.slices[unseen]))
    measures, held_out_perplexity = _top_term_measures(timeline, fit, own), complete()
    modelled = own & (corpus.lengths > 0)
    agreement = code_agreement(
        pl.DataFrame({"topic": fit.article_topics.argmax(1), "codes": codes}).filter(modelled)
    )
    window = {
        "topics": topics,
        "articles": int(own.sum()),
        "held_out_articles": int(unseen.sum()),
        "perplexity": None if np.isnan(held_out_perplexity) else held_out_perplexity,
        **{name: known_mean(values) for name, values in measures.items()},
        "code_nmi": agreement.nmi,
        "code_purity": agreement.purity,
    }
    by_topic = pl.DataFrame(
        [
            pl.Series("topic", np.arange(topics)),
            *(pl.Series(n, [*map(known_mean, v.T)], pl.Float64) for n, v in measures.items()),
        ]
    )
    return Scores(window, by_topic.join(agreement.topics, "topic", "left", maintain_order="left"))


def known_mean(values: NDArray[np.float64]) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if known.size else None


def _top_term_measures(
    timeline: Timeline, fit: DynamicFit, own: NDArray[np.bool_]
) -> dict[str, NDArray[np.float64]]:
    """Each is [slice or step, topic], and NaN where the topic has no tokens to show."""
    words, corpus = fit.words, timeline.corpus.select(own)
    slices = np.unique(timeline.slices[own])
    top = _top_terms(words, corpus.vocabulary_size)[slices]
    used = sum_rows(words.topics, words.tokens, len(fit.alpha)).T[slices] > 0
    # Across a gap the words have had longer to move, so only adjoining slices are compared.
    steps = used[:-1] & used[1:] & (np.diff(timeline.filled[slices]) == 1)[:, None]
    diversity = np.full(used.shape, np.nan)
    for number, present in enumerate(used):
        diversity[number, present] = uniqueness(top[number, present])
    return {
        "coherence": np.where(used, coherence(top, corpus), np.nan),
        "diversity": diversity,
        "temporal_coherence": np.where(steps, temporal_coherence(top, corpus), np.nan),
        "smoothness": np.where(steps, smoothness(top), np.nan),
    }


def _top_terms(words: DriftingWords, terms: int) -> NDArray[np.int64]:
    """[slice, topic, rank]. Of the terms that a topic has no row for, only the first can tie in."""
    tops = []
    for topic, unseen in enumerate(words.unseen):
        own = words.topics == topic
        contenders = np.union1d(words.terms[own], np.arange(min(TOP_TERMS, terms)))
        table = np.repeat(unseen.astype(np.float32)[:, None], len(contenders), axis=1)
        table[:, contenders.searchsorted(words.terms[own])] = words.probabilities[own].T
        tops.append(contenders[top_terms(table)])
    return np.stack(tops, axis=1)


def _by_slice(words: DriftingWords, terms: int) -> Iterator[NDArray[Any]]:
    """One slice's [topic, term] at a time: all of a long window's would not fit in memory."""
    for number in range(words.unseen.shape[1]):
        one = np.s_[:, number : number + 1]
        part = replace(words, probabilities=words.probabilities[one], unseen=words.unseen[one])
        yield part.dense(terms)[0]
