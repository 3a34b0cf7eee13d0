"""Text that is plainly not in the language asked for, told by its script and its function words."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.text.casing import IS_INSIDE, KEY
from storyriver.text.language import among, base_code, function_words, lemma_dictionary, words
from storyriver.text.tokens import Tokens
from storyriver.topics.arrays import sums

_SCRIPTS = {
    "Latin": "en", "Han": "zh", "Hiragana": "ja", "Hangul": "ko", "Cyrillic": "ru",
    "Arabic": "ar", "Greek": "el", "Hebrew": "he", "Devanagari": "hi", "Thai": "th",
}  # fmt: skip
_RIVALS = "en de fr es pt it nl sv da no fi pl cs ro hu tr id vi ru uk bg ar fa".split()  # noqa: SIM905
_LEAST_SIGNS = 3
_LEAST_SHARE = 0.12
_LEAST_RATIO = 1.5
_LEAST_FAMILIAR = 0.7
_LEAST_OWN_SCRIPT = 0.25


def other_languages(tokens: Tokens, language: str) -> pl.Series:
    """For each article, the likeliest language if it is plainly not `language`, else null."""
    tokens = tokens.with_columns(key=KEY)
    if not function_words(language):
        return pl.repeat(None, len(tokens.article_starts) - 1, dtype=pl.String, eager=True)
    return _by_script(tokens, language).fill_null(_by_function_words(tokens, language))


def _by_script(tokens: Tokens, language: str) -> pl.Series:
    def letters(pattern: str) -> NDArray[np.int64]:
        return _count(tokens, pl.col("key").str.contains(pattern) * pl.col("key").str.len_chars())

    everything = letters(r"\p{L}")
    found = np.full(len(everything), None, object)
    strange = letters(_script_pattern(language)) < _LEAST_OWN_SCRIPT * everything
    if strange.any():
        scripts = np.array([letters(rf"\p{{{name}}}") for name in _SCRIPTS])
        found[strange] = np.array(list(_SCRIPTS.values()))[scripts.argmax(axis=0)][strange]
        found[strange & (scripts.max(axis=0) < _LEAST_OWN_SCRIPT * everything)] = "und"
    return pl.Series(found.tolist(), dtype=pl.String)


def _by_function_words(tokens: Tokens, language: str) -> pl.Series:
    articles = pl.DataFrame(
        {
            "words": _count(tokens, pl.col("key").str.contains(r"^\p{L}")),
            "own": _count(tokens, among("key", function_words(language))),
        }
    ).with_row_index("article")
    # Capitals mid-sentence are names, as in "Los Angeles", and say nothing of the language.
    is_name = IS_INSIDE & pl.col("surface").str.contains(r"\p{Lu}")
    signs = _signs(language)
    places = np.flatnonzero(tokens.each(pl.col("key").is_in(signs["key"].implode()) & ~is_name))
    owners = np.searchsorted(tokens.article_starts, places, "right") - 1
    hits = pl.DataFrame(
        {"article": owners.astype(np.uint32), "key": tokens.forms["key"][tokens.ids[places]]}
    ).join(signs, "key")

    def likeliest(*by: str) -> pl.DataFrame:
        tally = hits.group_by(*by, "rival").agg(signs=pl.len(), kinds=pl.col("key").n_unique())
        return tally.sort("signs", "rival", descending=[True, False])

    is_plain = (
        (pl.col("kinds") >= _LEAST_SIGNS)
        & (pl.col("signs") >= _LEAST_SHARE * pl.col("words"))
        & (pl.col("signs") > _LEAST_RATIO * pl.col("own"))
    )
    # A lone headline says too little, but all of a day's together may say enough.
    day = likeliest().head(1).join(articles.sum(), how="cross").filter(is_plain)["rival"]
    best = likeliest("article").unique("article", keep="first")
    judged = articles.join(best, "article", "left", maintain_order="left")
    verdict: pl.Expr = pl.when(is_plain).then("rival")
    if len(day):
        known = lemma_dictionary(language)
        is_known = pl.Series([key in known for key in tokens.forms["key"]], dtype=pl.Boolean)
        familiar = pl.Series(_count(tokens, pl.col("key").str.contains(r"^\p{L}") & is_known))
        is_strange = pl.lit(familiar) < _LEAST_FAMILIAR * pl.col("words")
        verdict = pl.coalesce(verdict, pl.when(is_strange).then(pl.lit(day.item())))
    return judged.select(verdict).to_series()


def _count(tokens: Tokens, value: pl.Expr) -> NDArray[np.int64]:
    return sums(tokens.each(value), tokens.article_starts)


@cache
def _script_pattern(language: str) -> str:
    """The scripts that the language's function words are written in."""
    sample = pl.Series(sorted(function_words(language)), dtype=pl.String)
    names = [
        name for name in _SCRIPTS if sample.str.contains(rf"\p{{{name}}}").sum() * 4 > len(sample)
    ]
    if "Hiragana" in names:
        names += ["Katakana", "Han"]
    return "|".join(rf"\p{{{name}}}" for name in names) or r"\p{L}"


@cache
def _signs(language: str) -> pl.DataFrame:
    """Other languages' function words that are no words of this one."""
    own, known = function_words(language) | words(language, "units"), lemma_dictionary(language)
    rows = [
        (word, rival)
        for rival in _RIVALS
        if rival != base_code(language)
        for word in sorted(function_words(rival))
        if len(word) > 1 and word.isalpha() and word not in own
        if len(word) < 3 or word not in known
    ]
    return pl.DataFrame(rows, {"key": pl.String, "rival": pl.String}, orient="row")
