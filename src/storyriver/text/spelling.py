"""Spelling correction by one edit: the paper's rule, and the same with guards."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from storyriver.text.casing import KEY, with_names
from storyriver.text.language import lemma_dictionary, listed, spelling_dictionary
from storyriver.text.tokens import NUMBER, Tokens, following, previous

SHORTEST = 5
MOST_USES = 5
LEAST_RATIO = 10
_LONGEST = 30
CORRECTION_SCHEMA = pl.Schema({"word": pl.String, "correction": pl.String, "tokens": pl.Int64})


def corrections(forms: pl.DataFrame, language: str, rule: str) -> pl.DataFrame:
    """The misspelt `word`s among a window's forms, each with its `correction` and `tokens`."""
    dictionary = {} if rule == "off" else spelling_dictionary(language)
    if not dictionary:
        return pl.DataFrame(schema=CORRECTION_SCHEMA)
    spelt = pl.Series(list(dictionary), dtype=pl.String)
    is_word = KEY.str.contains(rf"^\p{{L}}{{1,{_LONGEST}}}$")
    used = (
        with_names(forms.filter(pl.col("tokens") > 0, is_word))
        .group_by(word="key")
        .agg(
            pl.col("tokens").sum(),
            is_exempt=(pl.col("named") | pl.col("entity").eq_missing(NUMBER)).any(),
            is_small=(pl.col("surface") == pl.col("key")).any(),
        )
        .with_columns(is_known=pl.col("word").is_in(spelt.implode()))
    )
    suspects = used.filter(~pl.col("is_known"), ~pl.col("is_exempt"))
    if rule == "paper":
        pairs = _neighbours(suspects["word"], spelt).filter(pl.col("edit") != "swap")
        pairs = pairs.join(suspects, "word")
    else:
        pairs = _guarded(suspects, used.filter("is_known"), spelt, language)
    pairs = pairs.select(CORRECTION_SCHEMA.names()).unique()
    return pairs.filter(pl.col("word").is_unique()).cast(CORRECTION_SCHEMA).sort("word")


def outside_foreign_phrases(
    found: pl.DataFrame, texts: Iterable[Tokens], language: str
) -> pl.DataFrame:
    """Beside another unknown word, as in "accion democratica", a word is foreign and no slip."""
    pairs = []
    for text in texts:
        surfaces = text.forms["surface"]
        is_slip = text.each(pl.col("surface").is_in(found["word"].implode()))
        before, after = np.flatnonzero(following(is_slip)), np.flatnonzero(previous(is_slip))
        slips, others = text.ids[np.r_[before + 1, after - 1]], text.ids[np.r_[before, after]]
        pairs.append(pl.DataFrame({"word": surfaces[slips], "other": surfaces[others]}))
    beside = pl.concat(pairs).filter(
        pl.col("other").str.contains(rf"^\p{{Ll}}{{{SHORTEST},}}$"),
        ~listed("other", language, "units"),
    )
    spelt, lemmas = spelling_dictionary(language), lemma_dictionary(language)
    foreign = {word for word, other in beside.rows() if other not in spelt and other not in lemmas}
    return found.filter(~pl.col("word").is_in(list(foreign) or [""]))


def _guarded(
    suspects: pl.DataFrame, known: pl.DataFrame, spelt: pl.Series, language: str
) -> pl.DataFrame:
    suspects = suspects.filter(
        "is_small",
        pl.col("tokens") <= MOST_USES,
        pl.col("word").str.len_chars() >= SHORTEST,
        ~listed("word", language, "units"),
    )
    # The second dictionary has British spellings and rarer words.
    lemmas = lemma_dictionary(language)
    suspects = suspects.filter(
        pl.Series([w not in lemmas for w in suspects["word"]], dtype=pl.Boolean)
    )
    common = known.filter("is_small", pl.col("tokens") >= LEAST_RATIO).select(
        correction="word", uses="tokens", in_names="is_exempt"
    )
    pairs = (
        _neighbours(suspects["word"], common["correction"])
        .join(suspects, "word")
        .join(common, "correction")
        .filter(pl.col("uses") >= LEAST_RATIO * pl.col("tokens"))
    )
    word, correction = pl.col("word"), pl.col("correction")
    # A plural that the dictionary lacks, as "preferreds", is a word of the trade and no slip.
    is_plural = (word == correction + "s") & ~correction.str.ends_with("s")
    # Replacing a letter goes wrong most often, so there the paper's rule must agree.
    is_replaced = pl.col("edit") == "replace"
    replaced = pairs.filter(is_replaced)["word"].unique()
    # Slips are rare in the first letters, so the rivals that matter begin alike.
    is_near = spelt.str.head(3).is_in(replaced.str.head(3).implode())
    rivals = _neighbours(replaced, spelt.filter(is_near))
    has_rival = word.is_in(rivals.filter(correction.n_unique().over("word") > 1)["word"].implode())
    starts_otherwise = word.str.head(1) != correction.str.head(1)
    # A name that has lost its capital, as "tandard Chartered", looks like any other word.
    may_be_name = pl.col("in_names") & (correction.str.slice(1) == word)
    is_doubtful = may_be_name | (is_replaced & (has_rival | starts_otherwise))
    return pairs.filter(~is_plural, ~is_doubtful.any().over("word"))


def _neighbours(words: pl.Series, candidates: pl.Series) -> pl.DataFrame:
    """Each `word` and `correction` that are one `edit` apart, found through what they share."""
    left, right = _deletions(words.alias("word")), _deletions(candidates.alias("correction"))
    word, at = pl.col("word"), pl.col("at")
    swapped = word.str.head(at) + word.str.slice(at + 1, 1) + pl.col("letter")
    swaps = left.with_columns(correction=swapped + word.str.slice(at + 2))
    edits = {
        "replace": left.join(right, ["rest", "at"]),
        "delete": left.with_columns(correction="rest").join(right, "correction", "semi"),
        "insert": right.with_columns(word="rest").join(left, "word", "semi"),
        "swap": swaps.join(right, "correction", "semi"),
    }
    return pl.concat(
        pairs.select("word", "correction", edit=pl.lit(edit)) for edit, pairs in edits.items()
    )


def _deletions(words: pl.Series) -> pl.DataFrame:
    word, at = pl.col(words.name), pl.col("at")
    return (
        words.to_frame()
        .with_columns(at=pl.int_ranges(word.str.len_chars()))
        .explode("at", empty_as_null=False)
        .with_columns(rest=word.str.head(at) + word.str.slice(at + 1), letter=word.str.slice(at, 1))
    )
