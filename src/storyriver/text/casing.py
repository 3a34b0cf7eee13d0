"""What capital letters say: where they can be trusted, and which words a window uses as names."""

import numpy as np
import polars as pl

from storyriver.text.language import among, function_words, sentence_starters
from storyriver.text.tokens import NAME_KINDS, Tokens, following, previous
from storyriver.topics.arrays import sums

# inside: mid-sentence, where a capital is the writer's choice. chained: the same, but beside
# another capital. first: where any word would have one, as at the start of a sentence or in Title
# Case. blind: in text all of one case.
_POSITIONS = pl.DataFrame({"position": ["inside", "chained", "first", "blind"]})
_INSIDE, _CHAINED, _FIRST, _BLIND = np.arange(4, dtype=np.int8)
# "National Bank" says little of what "bank" is alone, so a lone use counts as this many such.
_LONE_VOTES = 10
_QUOTES_AND_COLONS = r"^[\"“„«‘':|•]$"

_SURFACE = pl.col("surface")
IS_INSIDE = pl.col("position").is_in(["inside", "chained"])
IS_DOTTED = _SURFACE.str.contains(r"\p{L}\.\p{L}\.$")
IS_ACRONYM = _SURFACE.str.contains(r"^\p{Lu}{2,5}$")
# Lower case, and without an abbreviation's full stop; but "U.S." and "U.S" are both "u.s.".
KEY = (
    _SURFACE.str.to_lowercase()
    .str.replace_all("’", "'", literal=True)
    .str.replace(r"(\p{L})\.$", "${1}")
    .str.replace(r"^\p{L}(?:\.\p{L})+$", "${0}.")
)


def with_positions(tokens: Tokens, language: str) -> Tokens:
    """Add `position` to the forms."""
    opens = tokens.each("opens")
    sentences = np.append(np.flatnonzero(opens), len(opens))
    small = tokens.each(_SURFACE.str.contains(r"\p{Ll}"))
    capital = tokens.each(_SURFACE.str.contains(r"\p{Lu}"))
    capitalised = tokens.each(_SURFACE.str.contains(r"^\p{Lu}[\p{Ll}'-]*$"))
    long = tokens.each(_SURFACE.str.contains(r"^\p{L}{4}"))

    shouts = sums(capital & ~small, sentences) > 4 * sums(small, sentences)
    # Title Case leaves only function words small, and has no full stop unless it is a headline.
    is_plain = _SURFACE.str.contains(r"^\p{Ll}{2,}$") & ~among("surface", function_words(language))
    is_line = ~tokens.each(_SURFACE == ".")[sentences[1:] - 1] | tokens.in_headline[sentences[:-1]]
    titled = (
        is_line
        & (sums(capitalised, sentences) >= 2)
        & (sums(tokens.each(is_plain), sentences) == 0)
    )
    in_title = np.repeat(titled, np.diff(sentences))
    # Some wires capitalise whatever follows a full stop: "the U.S. Dollar".
    leads = tokens.each(_SURFACE.str.contains(_QUOTES_AND_COLONS) | IS_DOTTED)
    leads |= opens & ~small & ~capital

    position = np.where(capitalised & (opens | in_title | previous(leads)), _FIRST, _INSIDE)
    links = capital & ~(opens & tokens.each(among("surface", sentence_starters(language))))
    chained = capital & ((previous(links) & ~opens) | following(links & ~opens))
    position[chained & (position == _INSIDE)] = _CHAINED
    # A word in capitals that opens a sentence is as often a heading as an acronym.
    position[opens & long & capital & ~small] = _BLIND
    articles = tokens.article_starts
    lower_cased = np.repeat(sums(capital, articles) == 0, np.diff(articles))
    position[(np.repeat(shouts, np.diff(sentences)) & ~small) | (lower_cased & small)] = _BLIND
    return tokens.split(position, _POSITIONS)


def with_names(written: pl.DataFrame) -> pl.DataFrame:
    """Weigh a window's forms, which have `tokens`, and add what it makes of each one's `key`.

    `is_name`: the key is a name more often than not. `named`: this form is used as one.
    `is_common`: the key is also used as a plain word.
    `name_spelling` and `word_spelling`: how the key is most often written as either.
    """
    claimed = (pl.col("tag") == "PROPN") | (
        pl.col("entity").is_in(NAME_KINDS).fill_null(False) & _SURFACE.str.contains(r"^\p{Lu}")
    )
    # Collected first, or each of the queries below would make the keys again.
    forms = written.lazy().with_columns(key=KEY, claimed=claimed, inside=IS_INSIDE).collect().lazy()
    as_name, as_word = pl.col("claimed"), ~pl.col("claimed")
    weight = pl.when(as_word).then(-_LONE_VOTES).when(position="chained").then(1)
    votes = weight.otherwise(_LONE_VOTES) * pl.col("tokens")
    # A word that was never seen mid-sentence is whatever the annotator took it for.
    is_name = pl.when(pl.col("uses_inside") > 0).then("votes_inside").otherwise("votes") > 0
    verdicts = (
        forms.select(
            "key",
            votes=votes,
            votes_inside=votes * pl.col("inside"),
            uses_inside=pl.col("tokens") * pl.col("inside"),
        )
        .group_by("key")
        .sum()
        .select("key", is_name=is_name)
    )
    from_dictionary = (pl.col("lemma").str.to_lowercase() == pl.col("key")) & (
        pl.col("lemma") != pl.col("key")
    )
    names = forms.filter(as_name).with_columns(
        surface=pl.when(~pl.col("inside") & from_dictionary)
        .then("lemma")
        .when(pl.col("key").str.ends_with("."))
        .then(_SURFACE.str.strip_suffix(".") + ".")
        .when((pl.col("position") == "blind") & _SURFACE.str.contains(r"^\p{L}{5,}$"))
        .then(_SURFACE.str.to_titlecase())
        .otherwise("surface")
    )
    forms = (
        forms.join(verdicts, "key", "left", maintain_order="left")
        .join(_spellings(names, "name_spelling"), "key", "left", maintain_order="left")
        .join(
            _spellings(forms.filter(as_word, "inside"), "word_spelling"),
            "key",
            "left",
            maintain_order="left",
        )
    )
    # "Who" at the start of a sentence is not the WHO.
    is_other_word = (
        (pl.col("position") == "first")
        & ~pl.col("name_spelling").str.contains(r"\p{Ll}")
        & (pl.col("word_spelling").is_not_null() | as_word)
    )
    return forms.with_columns(
        named=pl.when("inside").then("claimed").otherwise(pl.col("is_name") & ~is_other_word),
        is_common=pl.col("word_spelling").is_not_null(),
        name_spelling=pl.coalesce("name_spelling", pl.col("key").str.to_titlecase()),
        word_spelling=pl.coalesce("word_spelling", _SURFACE.str.to_lowercase()),
    ).collect()


def commonest[Frame: (pl.DataFrame, pl.LazyFrame)](
    frame: Frame, value: str, by: str, *first: str
) -> Frame:
    """For each `by`, the `value` with most `tokens`; rows where `first` holds go before all."""
    return (
        frame.group_by(by, value, *first)
        .agg(pl.col("tokens").sum())
        .sort(*first, "tokens", value, descending=[*(True for _ in first), True, False])
        .unique(by, keep="first")
        .select(by, value)
    )


def _spellings(forms: pl.LazyFrame, name: str) -> pl.LazyFrame:
    forms = forms.with_columns(is_cased=pl.col("position") != "blind")
    return commonest(forms, "surface", "key", "inside", "is_cased").rename({"surface": name})
