"""Stock phrases that a window repeats around its news: credits, footers, a programme's titles."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.text.tokens import NUMBER, Mask, Tokens, previous, ranges
from storyriver.topics.arrays import sums
from storyriver.topics.kernels import kernel

# A stock phrase is in this many stories on this many days, or in this share of all stories.
LEAST_STORIES = 10
LEAST_DAYS = 4
PERVASIVE_SHARE = 0.1
PERVASIVE_STORIES = 5
SAME_PLACE_SHARE = 0.7
MOST_ECHO = 1 / 3


def find_boilerplate(
    tokens: Tokens, segments: pl.DataFrame, days: pl.Series, stories: NDArray[np.int64]
) -> Mask:
    """Which tokens are boilerplate. The forms have `key_id` and `is_content`.

    Articles that are copies of each other have one number in `stories`, and count once.
    """
    keys, content = tokens.each("key_id"), tokens.each("is_content")
    segments = segments.with_columns(
        day=pl.lit(days).gather(pl.col("article")),
        story=pl.lit(pl.Series(stories)).gather(pl.col("article")),
    )
    repeated = segments.join(_repeated(segments, len(days)), "hash", maintain_order="left")
    # News that recurs, such as a daily market report, is borne out by the rest of its article.
    witnesses = content & ~_mask(repeated.filter(~pl.col("in_headline")), len(keys))
    bounds = tokens.article_starts
    articles, firsts, lengths = (repeated[c].to_numpy() for c in ("article", "first", "length"))
    echoes = _echoes(keys, content, witnesses, bounds, articles, firsts, lengths)
    stock = repeated.with_columns(echoes=echoes).filter(
        pl.col("echoes").sum().over("hash") < MOST_ECHO * pl.col("words").sum().over("hash")
    )
    found = _mask(stock, len(keys))
    # An article that would be left with nothing is a recurring item, not a frame around one.
    return found & np.repeat(sums(content & ~found, bounds) > 0, np.diff(bounds))


def find_segments(tokens: Tokens) -> pl.DataFrame:
    """Sentences, cut again at the marks that set off a credit or a series title."""
    surface = pl.col("surface")
    begins = (
        tokens.each("opens")
        | previous(tokens.each(surface.is_in([":", "：", "】"])))
        | tokens.each(surface.is_in(["|", "丨", "【"]))
        | (tokens.in_headline & tokens.each(surface.is_in(["-", "–", "—"])))
    )
    bounds = np.append(np.flatnonzero(begins), len(begins))
    texts = np.searchsorted(tokens.starts, bounds[:-1], "right") - 1
    text_firsts = np.searchsorted(bounds, tokens.starts)
    numbers = np.arange(len(texts))
    return pl.DataFrame(
        {
            "article": texts // 2,
            "in_headline": texts % 2 == 0,
            "hash": _hashes(tokens.each("key_id"), bounds) + (texts % 2).astype(np.uint64),
            "first": bounds[:-1],
            "length": np.diff(bounds),
            "words": sums(tokens.each("is_content"), bounds),
            "figures": sums(tokens.each(pl.col("entity").eq_missing(NUMBER)), bounds),
            "from_start": numbers - text_firsts[texts],
            "from_end": text_firsts[texts + 1] - numbers,
        }
    ).filter(pl.col("words") > 0)


def _repeated(segments: pl.DataFrame, articles: int) -> pl.DataFrame:
    stories = pl.col("story").n_unique()
    usual = pl.max_horizontal(
        pl.col(end).unique_counts().max() for end in ("from_start", "from_end")
    )
    return (
        segments.filter(pl.len().over("hash") >= LEAST_DAYS)
        .group_by("hash")
        .agg(
            pervades=stories >= max(PERVASIVE_STORIES, PERVASIVE_SHARE * articles),
            # A row of a table, such as "Pay April 15", repeats because its figures do.
            recurs=(4 * pl.col("figures") <= pl.col("length")).all()
            & (
                stories
                >= pl.when(pl.col("in_headline").all()).then(LEAST_DAYS).otherwise(LEAST_STORIES)
            )
            & (pl.col("day").n_unique() >= LEAST_DAYS),
            keeps_its_place=usual >= SAME_PLACE_SHARE * pl.len(),
        )
        .filter(pl.col("pervades") | (pl.col("recurs") & pl.col("keeps_its_place")))
        .select("hash")
    )


def _mask(segments: pl.DataFrame, size: int) -> Mask:
    mask = np.zeros(size, np.bool_)
    mask[ranges(segments["first"].to_numpy(), segments["length"].to_numpy())] = True
    return mask


@kernel
def _hashes(keys: NDArray[np.int32], bounds: NDArray[np.int64]) -> NDArray[np.uint64]:
    hashes = np.zeros(len(bounds) - 1, np.uint64)
    for run in range(len(hashes)):
        for key in keys[bounds[run] : bounds[run + 1]]:
            mixed = (hashes[run] + np.uint64(key + 1)) * np.uint64(0x9E3779B97F4A7C15)
            hashes[run] = mixed ^ (mixed >> np.uint64(29))
    return hashes


@kernel
def _echoes(
    keys: NDArray[np.int32],
    content: Mask,
    witnesses: Mask,
    bounds: NDArray[np.int64],
    articles: NDArray[np.int64],
    firsts: NDArray[np.int64],
    lengths: NDArray[np.int64],
) -> NDArray[np.int64]:
    """How many of each segment's words also stand elsewhere in its article, as witnesses."""
    echoes = np.zeros(len(firsts), np.int64)
    size = keys.max() + 1 if len(keys) else 0
    seen_in = np.full(size, -1)
    earliest, latest = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for segment, article in enumerate(articles):
        if segment == 0 or article != articles[segment - 1]:
            for token in range(bounds[article], bounds[article + 1]):
                if witnesses[token]:
                    if seen_in[keys[token]] != article:
                        seen_in[keys[token]], earliest[keys[token]] = article, token
                    latest[keys[token]] = token
        first, end = firsts[segment], firsts[segment] + lengths[segment]
        for token in range(first, end):
            key = keys[token]
            if content[token] and seen_in[key] == article:
                echoes[segment] += earliest[key] < first or latest[key] >= end
    return echoes
