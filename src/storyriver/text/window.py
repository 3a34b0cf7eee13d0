"""One window's annotated articles, turned into terms, documents, names and passages."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.text import names, vocabulary
from storyriver.text.boilerplate import find_boilerplate, find_segments
from storyriver.text.casing import with_names
from storyriver.text.duplicates import Lookalikes
from storyriver.text.language import listed, separator
from storyriver.text.passages import LEXICON_SCHEMA
from storyriver.text.tokens import Mask, Tokens, offsets, previous
from storyriver.topics.arrays import sums
from storyriver.topics.corpus import as_lists
from storyriver.topics.crew import ALONE, Crew
from storyriver.topics.kernels import article_frequencies

# Every combination of what context says about a token, in the order of `_contexts`' codes.
_CONTEXTS = pl.DataFrame(
    [(part, stock, counted) for part in names.Part for stock in (0, 1) for counted in (0, 1)],
    {"part": pl.Int8, "is_boilerplate": pl.Boolean, "follows_number": pl.Boolean},
    orient="row",
)


@dataclass(frozen=True)
class WindowText:
    articles: pl.DataFrame
    """Those given, with `duplicate_of`, `is_modelled`, `terms`, `forms` and `sentence_lengths`."""
    lexicon: pl.DataFrame
    terms: pl.DataFrame
    mentions: pl.DataFrame
    funnel: pl.DataFrame


def read_window(
    articles: pl.DataFrame,
    tokens: Tokens,
    corrections: pl.DataFrame,
    language: str,
    stop_list: str = "news",
    stop_words: tuple[str, ...] = (),
    crew: Crew = ALONE,
) -> WindowText:
    """The articles have `article_id`, `day`, `text_hash` and `other_language`."""
    lengths = np.diff(tokens.article_starts)
    is_native = articles["other_language"].is_null().to_numpy()
    native_tokens = np.repeat(is_native, lengths)

    tokens, find_originals = _contexts(_counted(tokens, native_tokens), articles, language, crew)
    forms = _counted(tokens, native_tokens).forms
    forms = vocabulary.with_terms(forms, corrections, language, stop_list)
    forms = vocabulary.with_roles(forms, language, stop_list, stop_words)
    tokens, originals = Tokens(forms, tokens.ids, tokens.starts), find_originals()
    del find_originals

    is_original = originals == np.arange(articles.height)
    counted = np.repeat(is_native & is_original, lengths)
    tokens = _counted(tokens, counted)
    terms = _terms(tokens.forms)
    numbered = tokens.forms["term"].replace_strict(terms["term"], terms["term_id"], default=None)
    tokens = tokens.with_columns(term_id=pl.when("counts").then(numbered.cast(pl.Int32)))

    named = counted & tokens.each(pl.col("role") == "name")
    find_mentions = crew.begin(partial(names.mentions, tokens, named, language))
    term_ids = tokens.each(pl.col("term_id").fill_null(-1))
    modelled = counted & (term_ids >= 0)
    term_counts = sums(modelled, tokens.article_starts)
    documents = term_ids[modelled], offsets(term_counts)
    passages = tokens.with_columns(
        continues_name=pl.col("part").is_in([names.Part.LATER, names.Part.LINK])
    ).merged(*LEXICON_SCHEMA)
    articles = articles.with_columns(
        duplicate_of=pl.when(pl.Series(~is_original)).then(articles["article_id"][originals]),
        is_modelled=pl.Series(term_counts > 0),
        terms=as_lists(*documents),
        forms=as_lists(passages.ids, tokens.article_starts),
        sentence_lengths=_sentence_lengths(tokens),
    )
    terms = terms.with_columns(articles=article_frequencies(*documents, terms.height))
    funnel, mentions = vocabulary.funnel(tokens.forms), find_mentions()
    return WindowText(
        articles,
        passages.forms,
        terms,
        mentions.with_columns(article_id=articles["article_id"][mentions["article"]]).filter(
            pl.Series(term_counts > 0).gather(mentions["article"])
        ),
        funnel,
    )


def _counted(tokens: Tokens, where: Mask) -> Tokens:
    return tokens.with_columns(tokens=pl.Series(tokens.counts(where)))


def _contexts(
    tokens: Tokens, articles: pl.DataFrame, language: str, crew: Crew
) -> tuple[Tokens, Callable[[], NDArray[np.int64]]]:
    """The tokens with the columns of _CONTEXTS, and a call for each article's original's row."""
    forms = with_names(tokens.forms).with_columns(
        key_id=(pl.col("key").rank("dense") - 1).cast(pl.Int32),
        is_content=vocabulary.is_content(language),
    )
    tokens = Tokens(forms, tokens.ids, tokens.starts)
    find_parts = crew.begin(partial(names.name_parts, tokens, language))
    number = tokens.each(pl.col("tag") == "NUM")
    scaled = number | (previous(number) & tokens.each(listed("key", language, "units")))
    # Chinese puts a measure word between a number and its noun, so the noun is no unit.
    follows_number = previous(scaled) & ~tokens.each("opens") & bool(separator(language))
    lookalikes, segments, parts = Lookalikes(tokens, articles), find_segments(tokens), find_parts()
    named = (parts == names.Part.FIRST) | (parts == names.Part.LATER)
    # Copies repeat sentences as boilerplate does, and boilerplate makes short items look alike.
    originals = lookalikes.originals(named)
    del lookalikes
    stock = find_boilerplate(tokens, segments, articles["day"], originals)

    def without_stock() -> NDArray[np.int64]:
        return Lookalikes(tokens, articles, stock).originals(named) if stock.any() else originals

    find_originals = crew.begin(without_stock)
    return tokens.split(parts * 4 + stock * np.int8(2) + follows_number, _CONTEXTS), find_originals


def _terms(forms: pl.DataFrame) -> pl.DataFrame:
    return (
        forms.filter("counts", pl.col("tokens") > 0)
        .group_by("term")
        .agg(pl.col("tokens").sum(), is_name=pl.col("term_is_name").any())
        .sort("term")
        .with_row_index("term_id")
    )


def _sentence_lengths(tokens: Tokens) -> pl.Series:
    """The headline's length, even if it is 0, and then that of each of the body's sentences."""
    body_starts, ends = tokens.starts[1::2], tokens.starts[2::2]
    is_news = tokens.each(~pl.col("role").is_in(["boilerplate", "punctuation"]))
    news = np.append(np.flatnonzero(is_news), len(is_news))
    leads = news[np.searchsorted(news, body_starts)]
    opens: NDArray[np.int64] = np.flatnonzero(tokens.each("opens"))
    owners = np.searchsorted(ends, opens, "right")
    # Boilerplate at the top belongs to the first sentence, so that this is always the lead.
    later = opens[opens > leads[owners]]
    bounds = np.sort(np.concatenate((tokens.starts, later)), kind="stable")
    counts = 2 + np.bincount(np.searchsorted(ends, later, "right"), minlength=len(ends))
    return as_lists(np.diff(bounds).astype(np.int32), offsets(counts))
