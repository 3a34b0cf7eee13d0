"""Articles in, annotated tokens out, by either annotator."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from storyriver.text.casing import with_positions
from storyriver.text.foreign import other_languages
from storyriver.text.furniture import without_furniture, without_slugs
from storyriver.text.tokens import Tokens, from_lists, offsets
from storyriver.topics.corpus import as_lists

FORM_COLUMNS = ("surface", "lemma", "tag", "entity", "begins_entity", "opens", "position")


def annotate(articles: pl.DataFrame, language: str, annotator: str) -> Tokens:
    """The tokens of each `headline` and `body`; the forms have FORM_COLUMNS."""
    headlines_then_bodies = pl.concat(
        [without_slugs(articles["headline"]), without_furniture(articles["body"])]
    )
    texts = headlines_then_bodies[np.arange(2 * articles.height).reshape(2, -1).T.ravel()]
    if annotator == "stanza":
        from storyriver.text import stanza_annotator

        frame = stanza_annotator.annotate(texts.to_list(), language)
        tokens = with_positions(Tokens.from_frame(frame, len(texts)), language)
    else:
        from storyriver.text import rules

        tokens = rules.annotate(texts, language)
    return tokens.merged(*FORM_COLUMNS)


def annotate_day(
    articles: pl.DataFrame, language: str, annotator: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """As two frames to store: the articles with lists of `forms`, and the forms with `tokens`."""
    tokens = annotate(articles, language, annotator)
    other = other_languages(tokens, language)
    is_native = np.repeat(other.is_null().to_numpy(), np.diff(tokens.article_starts))
    annotated = articles.drop("headline", "body").with_columns(
        other_language=other,
        headline_tokens=np.diff(tokens.starts)[::2],
        forms=as_lists(tokens.ids, tokens.article_starts),
    )
    return annotated, tokens.forms.with_columns(tokens=tokens.counts(is_native))


def join_days(days: Iterable[tuple[pl.DataFrame, pl.DataFrame]]) -> tuple[pl.DataFrame, Tokens]:
    """The articles and tokens of several results of `annotate_day`, with one table of forms."""
    articles, forms, ids, lengths, seen = [], [], [], [], 0
    for day_articles, day_forms in days:
        day_ids, starts = from_lists(day_articles["forms"])
        headlines = day_articles["headline_tokens"].to_numpy()
        lengths.append(np.column_stack((headlines, np.diff(starts) - headlines)).ravel())
        ids.append(day_ids + np.int32(seen))
        articles.append(day_articles.drop("forms", "headline_tokens"))
        forms.append(day_forms.select(FORM_COLUMNS))
        seen += day_forms.height
    tokens = Tokens(pl.concat(forms), np.concatenate(ids), offsets(np.concatenate(lengths)))
    return pl.concat(articles), tokens.merged(*FORM_COLUMNS) if len(forms) > 1 else tokens
