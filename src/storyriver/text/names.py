"""Which tokens are names, where a name of several words begins and ends, and what kind it is."""

import csv
from enum import IntEnum
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.text.casing import IS_ACRONYM, IS_DOTTED, commonest
from storyriver.text.language import among, function_words, listed, separator, words
from storyriver.text.tokens import (
    NAME_KINDS,
    NUMBER,
    Mask,
    Tokens,
    following,
    offsets,
    previous,
    ranges,
)
from storyriver.topics.corpus import as_lists

_HAS_KIND = pl.col("entity").is_in(NAME_KINDS).fill_null(False)
_LONGEST_NAME = 8
_LEAST_HABIT = 3
_HABIT_SHARE = 0.5


class Part(IntEnum):
    """What a token is to a name."""

    NONE = 0
    FIRST = 1
    LATER = 2
    LINK = 3
    """As "of" in "Bank of Japan"."""
    SUFFIX = 4
    """As "Inc"."""


def name_parts(tokens: Tokens, language: str) -> NDArray[np.int8]:
    """Each token's `Part`, for forms that have been through `with_names` and have `key_id`."""
    is_function_word = among("key", function_words(language))
    is_lettered = pl.col("key").str.contains(r"^\p{L}.|^\d\p{L}$")
    possible = tokens.each(
        is_lettered
        & ~pl.col("entity").eq_missing(NUMBER)
        & ~(listed("key", language, "calendar") & ~pl.col("inside"))
        & ~(is_function_word & ~pl.col("is_name") & ~(IS_ACRONYM & pl.col("inside")))
    )
    # As "First" in "First Boston said".
    pairable = possible | tokens.each(is_lettered & (pl.col("tag") == "NUM") & ~pl.col("inside"))
    goes_on = ~tokens.each("opens")
    inside, named = tokens.each("inside"), tokens.each("named") & possible
    paired = _known_pairs(tokens, named, goes_on & pairable & previous(pairable), language)
    named |= paired | following(paired)

    ends_name = tokens.each(listed("key", language, "surname_titles")) & ~following(named)
    named &= ~tokens.each(listed("key", language, "titles")) | (ends_name & previous(named))
    after_link = previous(tokens.each(listed("key", language, "name_links")))
    named &= ~(tokens.each(listed("key", language, "offices")) & after_link & following(named))
    suffix = tokens.each(listed("key", language, "company_suffixes")) & goes_on
    suffix &= previous(named) | ~tokens.each(IS_ACRONYM & pl.col("inside"))
    named &= ~suffix

    # An annotator that finds entities has the last word on where one begins.
    goes_on &= ~tokens.each(_HAS_KIND & pl.col("begins_entity"))
    between = ~named & ~suffix & goes_on & previous(named) & following(named & goes_on)
    link = between & _links(tokens, named, between, language)
    particle = tokens.each(listed("key", language, "name_particles")) & goes_on & ~named
    # As in "von der Leyen".
    doubled = previous(named) & particle & following(particle & following(named & goes_on))
    link |= doubled | previous(doubled)
    # In a headline of capitals, two names side by side may well be subject and object.
    joins = (
        inside
        | paired
        | (previous(tokens.each(IS_DOTTED)) & tokens.each(pl.col("position") == "first"))
    )
    later = named & goes_on & ((previous(named) & joins) | previous(link))

    parts: NDArray[np.int8] = named.astype(np.int8)
    parts[later], parts[link], parts[suffix] = Part.LATER, Part.LINK, Part.SUFFIX
    return parts


def _links(tokens: Tokens, named: Mask, between: Mask, language: str) -> Mask:
    """The words that, `between` two names, make one of them."""
    is_initial = pl.col("surface").str.contains(r"^\p{Lu}\.$")
    links = tokens.each(listed("key", language, "name_particles") | is_initial | _HAS_KIND)
    heads = tokens.each(listed("key", language, "organisations", "place_words"))
    links |= tokens.each(listed("key", language, "name_links")) & previous(heads)

    # "Standard and Poor" is one name and "Iran and Iraq" two: it takes a habit and a common word.
    places = np.flatnonzero(between & tokens.each(listed("key", language, "conjunctions")))
    keys, size = tokens.each("key_id"), tokens.forms.height
    left, right = keys[places - 1], keys[places + 1]
    pairs = pl.DataFrame({"left": left, "right": right})
    together = pairs.select(pl.len().over("left", "right")).to_series().to_numpy()
    endings = np.bincount(keys[named & ~following(named)], minlength=size)[left]
    beginnings = np.bincount(keys[named & ~previous(named)], minlength=size)[right]
    is_common = tokens.each(pl.col("is_common") & ~among("key", known_places(language)))
    links[places] = (
        (together >= _LEAST_HABIT)
        & (together >= _HABIT_SHARE * np.minimum(endings, beginnings))
        & (is_common[places - 1] | is_common[places + 1])
    )
    return links


def _known_pairs(tokens: Tokens, named: Mask, adjacent: Mask, language: str) -> Mask:
    """Where capitals say nothing: the second of two words that elsewhere are mostly one name."""
    keys, inside = tokens.each("key_id"), tokens.each("inside")

    def codes(places: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.asarray((keys[places - 1].astype(np.int64) << 32) | keys[places])

    sure, plain = named & inside, ~named & inside
    seen = codes(np.flatnonzero(adjacent & sure & previous(sure)))
    pairs, as_name = np.unique(np.append(seen, _place_pairs(tokens, language)), return_counts=True)
    is_left, is_right = np.zeros((2, tokens.forms.height), np.bool_)
    is_left[pairs >> 32], is_right[pairs & 0xFFFFFFFF] = True, True
    places = np.flatnonzero(adjacent & previous(is_left[keys]) & is_right[keys])
    rows = np.searchsorted(pairs, codes(places)).clip(max=len(pairs) - 1)
    is_pair = pairs[rows] == codes(places)
    places, rows = places[is_pair], rows[is_pair]
    is_plain = plain[places] | plain[places - 1]
    is_name = as_name > np.bincount(rows[is_plain], minlength=len(pairs))
    paired = np.zeros(len(keys), np.bool_)
    paired[places[is_name[rows] & ~is_plain]] = True
    return paired


def _place_pairs(tokens: Tokens, language: str) -> NDArray[np.int64]:
    """The codes of "new york" and the like, for a window that has no capitals to learn from."""
    places = [place.split() for place in known_places(language)]
    keys = frozenset(word for place in places for word in place)
    ids = dict(tokens.forms.filter(among("key", keys)).select("key", "key_id").iter_rows())
    pairs = [place for place in places if len(place) == 2 and all(word in ids for word in place)]
    return np.array([ids[left] << 32 | ids[right] for left, right in pairs], np.int64)


def mentions(tokens: Tokens, counted: Mask, language: str) -> pl.DataFrame:
    """`article` (its row), `name`, `kind` and `mentions`, for the names that begin at `counted`."""
    spans = _spans(tokens, counted, language)
    spans = spans.join(_kinds(spans, language), "folded").filter(pl.col("kind").is_not_null())
    spans = spans.drop("name").join(commonest(spans, "name", "folded"), "folded")
    # After "James Baker", "Baker" is the same person.
    full_names = (
        spans.filter(pl.col("kind") == "person", pl.col("length") > 1)
        .group_by("article", folded="last")
        .agg(full_name=pl.col("name").min(), namesakes=pl.col("name").n_unique())
        .filter(namesakes=1)
    )
    return (
        spans.join(full_names, ["article", "folded"], "left")
        .group_by("article", name=pl.coalesce("full_name", "name"))
        .agg(
            kind=pl.when(pl.col("full_name").is_null()).then("kind").fill_null("person").first(),
            mentions=pl.len(),
        )
    )


def _spans(tokens: Tokens, counted: Mask, language: str) -> pl.DataFrame:
    """A row for each use of a name, with what its neighbours say about it."""
    parts = tokens.each("part")
    continues = (parts == Part.LATER) | (parts == Part.LINK)
    firsts = np.flatnonzero(parts == Part.FIRST)
    lasts = np.flatnonzero((continues | (parts == Part.FIRST)) & ~following(continues))
    lengths = lasts - firsts + 1
    # One capitalised common word, as in "the Company", names nobody.
    alone = tokens.forms.select(pl.col("term_is_name") | _HAS_KIND).to_series().to_numpy()
    kept = (
        counted[firsts] & (lengths <= _LONGEST_NAME) & ((lengths > 1) | alone[tokens.ids[firsts]])
    )
    firsts, lasts, lengths = firsts[kept], lasts[kept], lengths[kept]

    def at(places: NDArray[np.int64], value: pl.Expr) -> pl.Series:
        return tokens.forms.select(value).to_series().gather(tokens.ids.take(places, mode="clip"))

    shown = pl.when(pl.col("key").str.ends_with(".") | IS_ACRONYM).then("term").otherwise("surface")
    written = at(ranges(firsts, lengths), shown.fill_null(pl.col("surface")))
    name = as_lists(written, offsets(lengths)).list.join(separator(language))
    is_head = listed("key", language, "organisations")
    in_sentence = ~at(firsts, pl.col("opens"))
    return pl.DataFrame(
        {
            "article": np.searchsorted(tokens.article_starts, firsts, "right") - 1,
            "name": name,
            "folded": name.str.to_lowercase(),
            "length": lengths,
            "last": at(lasts, pl.col("key")),
            "entity": at(lasts, pl.when(_HAS_KIND).then("entity")),
            "headed": at(firsts, is_head) | at(lasts, is_head),
            "landform": at(firsts, listed("key", language, "place_words"))
            | at(lasts, listed("key", language, "place_words")),
            "suffixed": at(lasts + 1, pl.col("part") == Part.SUFFIX),
            "titled": at(firsts - 1, listed("key", language, "titles", "occupations", "offices"))
            & in_sentence,
            "located": at(firsts - 1, listed("key", language, "place_prepositions")) & in_sentence,
            "speaks": at(lasts + 1, pl.col("role") == "reporting"),
            "impersonal": at(firsts - 1, (pl.col("tag") == "DET") | (pl.col("key") == "at")),
            "first": at(firsts, pl.when(pl.col("is_name") & ~IS_DOTTED).then("key")),
        }
    ).with_columns(tokens=1)


def _kinds(spans: pl.DataFrame, language: str) -> pl.DataFrame:
    """One `kind` for each name in the window, by the votes of its uses; null if it is no name."""
    signs = ("suffixed", "titled", "located", "speaks", "impersonal", "headed", "landform")
    names = spans.group_by("folded").agg(
        pl.col(signs).sum() / pl.len(),
        pl.col("length").max(),
        pl.col("first", "last").min(),
        is_acronym=pl.col("name").str.contains(r"^[\p{Lu}&]+$").all(),
    )
    names = names.join(
        commonest(spans.drop_nulls("entity"), "entity", "folded"), "folded", how="left"
    )
    is_place = among("folded", known_places(language))
    is_body = (pl.col("suffixed") > 0) | (pl.col("headed") > 0)
    people = names.filter(pl.col("titled") > 0.3, pl.col("length") > 1, ~is_body, ~is_place)
    is_like_others = (
        pl.col("length").is_between(2, 3) & pl.col("first").is_in(people["first"].implode())
    ) | pl.col("folded").is_in(people["last"].implode())
    is_person = (pl.col("titled") > 0.15) | (is_like_others & (pl.col("impersonal") < 0.1))
    kind = (
        pl.when(listed("folded", language, "demonyms"))
        .then(None)
        .when(is_place & (pl.col("titled") < 0.5))
        .then(pl.lit("place"))
        .when(pl.col("entity").is_not_null())
        .then("entity")
        .when(is_body)
        .then(pl.lit("organisation"))
        .when((pl.col("landform") > 0) & (pl.col("length") > 1))
        .then(pl.lit("place"))
        .when(is_person)
        .then(pl.lit("person"))
        .when(pl.col("is_acronym"))
        .then(pl.lit("organisation"))
        .when((pl.col("located") > 0.3) & (pl.col("speaks") == 0))
        .then(pl.lit("place"))
        .otherwise(pl.lit("other"))
    )
    return names.select("folded", kind=kind)


@cache
def known_places(language: str) -> frozenset[str]:
    """The language's own list and the time zone database's countries and cities, in lower case."""

    def column(name: str, number: int) -> list[str]:
        lines = (files("tzdata") / "zoneinfo" / name).read_text(encoding="utf-8").splitlines()
        rows = csv.reader((line for line in lines if line[0] != "#"), delimiter="\t")
        return [row[number].lower() for row in rows]

    countries = (country.partition(" (")[0] for country in column("iso3166.tab", 1))
    cities = (zone.rpartition("/")[2].replace("_", " ") for zone in column("zone.tab", 2))
    return frozenset((*countries, *cities, *words(language, "places")))
