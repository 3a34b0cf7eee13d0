"""The annotator that needs no model: patterns, dictionaries and word lists."""

import polars as pl

from storyriver.text import english
from storyriver.text.casing import IS_ACRONYM, IS_INSIDE, KEY, with_positions
from storyriver.text.language import (
    among,
    base_code,
    lemma_dictionary,
    listed,
    stop_words,
    word_file,
    words,
)
from storyriver.text.tokeniser import LINK, TICKER, tokenise
from storyriver.text.tokens import NUMBER, Tokens, following, previous

_SURFACE = pl.col("surface")
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_FIGURES = rf"^\p{{N}}|^(?i:q[1-4]|h[12]|fy\d+|(?:{_MONTHS})-?\d+)$"
_HAS_CAPITAL = _SURFACE.str.contains(r"\p{Lu}")


def annotate(texts: pl.Series, language: str) -> Tokens:
    if base_code(language) == "zh":
        from storyriver.text import chinese

        return with_positions(chinese.annotate(texts), language)
    tokens = with_positions(tokenise(texts, language), language).with_columns(key=KEY)
    tokens = tokens.with_columns(shape=_shape(language))
    tokens = english.tag(tokens) if base_code(language) == "en" else _tag(tokens, language)
    return _with_numbers(tokens, language)


def _shape(language: str) -> pl.Expr:
    """PUNCT or NUM where the characters alone say so, else null."""
    first_part = pl.col("key").str.extract(r"^([^-]+)")
    spelt_out = first_part.is_in(list(words(language, "numerals")) or [""])
    return (
        pl.when(_SURFACE.str.contains(rf"^(?:{LINK}|{TICKER}|[^\p{{L}}\p{{N}}])$"))
        .then(pl.lit("PUNCT"))
        .when(_SURFACE.str.contains(_FIGURES) & ~_SURFACE.str.contains("^[2-6][GD]$"))
        .then(pl.lit("NUM"))
        # "First Boston" and "Group of Seven" are names.
        .when(spelt_out & ~(IS_INSIDE & _HAS_CAPITAL))
        .then(pl.lit("NUM"))
    )


def _tag(tokens: Tokens, language: str) -> Tokens:
    """Without a tagger: lemmas from the dictionary, and verbs by the ending of their lemma."""
    known = lemma_dictionary(language)
    pairs = tokens.forms.select("surface", "key", IS_INSIDE).iter_rows()
    found = [
        (known.get(surface) if inside else None) or known.get(key) or known.get(key.capitalize())
        for surface, key, inside in pairs
    ]
    entry, facts = pl.col("entry"), word_file(language)
    is_verb = entry.str.contains(facts.get("verb_lemma", "^$")).fill_null(False)
    if facts.get("capitalises_nouns"):
        is_name = _HAS_CAPITAL & (entry.is_null() | IS_ACRONYM | (pl.col("position") == "chained"))
        otherwise: pl.Expr = pl.when(entry.str.contains(r"^\p{Ll}")).then(pl.lit("ADJ"))
    else:
        is_name = _HAS_CAPITAL & (IS_INSIDE | entry.str.contains(r"^\p{Lu}").fill_null(True))
        otherwise = pl.lit(None, pl.String)
    tag = pl.coalesce(
        "shape",
        pl.when(among("key", stop_words(language)) & ~(IS_INSIDE & IS_ACRONYM))
        .then(pl.lit("X"))
        .when(is_name)
        .then(pl.lit("PROPN"))
        .when(is_verb)
        .then(pl.lit("VERB")),
        otherwise,
        pl.lit("NOUN"),
    )
    tokens = tokens.with_columns(entry=pl.Series(found, dtype=pl.String))
    return tokens.with_columns(tag=tag, lemma=pl.coalesce(entry, "key"))


def _with_numbers(tokens: Tokens, language: str) -> Tokens:
    """Mark numbers, dates and durations, and the words that complete an amount."""
    tokens = tokens.with_columns(folded=pl.col("lemma").str.to_lowercase())
    number = tokens.each(pl.col("tag") == "NUM")
    scaled = number | (previous(number) & tokens.each(listed("key", language, "units")))
    measure = previous(scaled) & tokens.each(listed("folded", language, "measures"))
    calendar = tokens.each(
        (listed("folded", language, "calendar") | listed("key", language, "calendar"))
        # A month that is also a common word is only a month with its capital.
        & ~(listed("key", language, "two_faced_months") & IS_INSIDE & ~_HAS_CAPITAL)
        & (pl.col("tag") != "AUX")
    )
    # "Theresa May said", but not "last May" or "Chicago May wheat".
    name = tokens.each((pl.col("tag") == "PROPN") & ~listed("key", language, "calendar"))
    acts = following(tokens.each(pl.col("tag").is_in(["VERB", "AUX", "PART"])))
    surname = tokens.each(listed("key", language, "two_faced_months")) & previous(name) & acts
    entity = number | measure | (calendar & ~surname)
    options = pl.DataFrame({"entity": [None, NUMBER], "begins_entity": [False, True]})
    return tokens.split(entity, options)
