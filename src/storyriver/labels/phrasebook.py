"""The noun phrases of some articles, and where each of their words appears."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from storyriver.labels.excerpts import openings
from storyriver.labels.reading import HEADLINE, Ints, Kind, Reading
from storyriver.labels.wording import Wording
from storyriver.text.passages import Passages
from storyriver.text.tokens import Mask, following, previous, ranges
from storyriver.topics.arrays import sums
from storyriver.topics.kernels import kernel

LONGEST = 5
NO_WORD = -1
ABSENT = 3
"""The zone of a word that an article lacks."""

_INDEFINITE_REACH = 4
_SPELLINGS_COUNTED = 9
_CHARACTERS_A_WORD = 5
_SOMETIMES, _OFTEN, _NEARLY_ALWAYS = 0.04, 0.15, 0.75
_MOSTLY = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Words:
    """What the articles together show of each word."""

    text: list[str]
    sizes: Ints
    """How many words each is written as."""
    is_name: Mask
    is_place: Mask
    is_demonym: Mask
    is_person: Mask
    is_actor: Mask
    is_vague: Mask
    is_event: Mask
    is_verb: Mask
    """Whether it is nearly always one, so that its few uses as a noun may be the tagger's slips."""
    is_action: Mask
    """Whether it is often a verb, as "offer" is, and so tells of an event by itself."""
    is_within_name: Mask
    """Whether it is a place that mostly stands in a longer name, as in "Bank of England"."""
    is_possessive: Mask
    """Whether it is a name with an ending that is part of it, as "McDonald's" is."""
    is_countable: Mask
    """Whether it is often "a" something, so that a run of such stories takes the plural."""

    @classmethod
    def of(cls, reading: Reading, wording: Wording) -> Words:
        vocabulary, lexicon = reading.vocabulary, reading.lexicon
        lists = wording.places, wording.demonyms, wording.vague, wording.measures
        is_place, is_demonym, is_vague, measures, is_event = (
            np.array([word in listed for word in vocabulary], np.bool_)
            for listed in (*lists, set(wording.events.values()))
        )
        names, nouns = reading.kinds == Kind.NAME, reading.kinds == Kind.NOUN
        is_name = 2 * reading.counts(names) > reading.counts(reading.kinds >= Kind.VERB)
        after_title = previous(lexicon.is_title[reading.forms]) & ~reading.opens
        is_titled = reading.counts(names & after_title) > 0
        is_titled[reading.parts[after_title[reading.part_of]]] = True
        heads, after_a = nouns & ~following(nouns), lexicon.is_indefinite[reading.forms]
        for _ in range(_INDEFINITE_REACH):
            after_a = after_a | previous(after_a & ~heads)
        texts = pl.Series(vocabulary, dtype=pl.String)
        sizes = texts.str.count_matches(" ", literal=True) + 1
        if not wording.is_spaced:
            sizes = texts.str.len_chars() // _CHARACTERS_A_WORD + 1
        uses, indefinite = reading.counts(heads), reading.counts(heads & after_a)
        plural = reading.counts(heads & lexicon.is_inflected[reading.forms])
        owning = reading.counts(names & following(lexicon.is_possessive[reading.forms]))
        as_verb, as_noun = reading.counts(reading.kinds == Kind.VERB), reading.counts(nouns)
        return cls(
            vocabulary,
            sizes.to_numpy().astype(np.int64),
            is_name,
            is_name & is_place,
            is_name & is_demonym,
            is_name & is_titled & ~is_place & ~is_demonym,
            texts.str.contains(wording.actors).to_numpy()
            | (reading.counts(reading.speaks) > _SOMETIMES * uses),
            is_vague,
            is_event & ~is_name,
            (as_verb > _MOSTLY * as_noun) & ~is_event,
            _MOSTLY * as_verb > as_noun,
            is_place & (np.bincount(reading.parts, minlength=len(uses)) > reading.counts(names)),
            owning > _NEARLY_ALWAYS * reading.counts(names) + 1,
            (indefinite > _SOMETIMES * uses) & (indefinite + plural > _OFTEN * uses) & ~measures,
        )


@dataclass(frozen=True)
class Rows:
    """A sparse table of zones, with a row an article."""

    starts: Ints
    columns: Ints
    zones: Ints

    @classmethod
    def of(cls, articles: Ints, columns: Ints, zones: Ints, count: int) -> Rows:
        """Of a column's several places in an article, the most prominent counts."""
        codes = np.sort(articles << 34 | columns << 2 | zones)
        codes = codes[np.diff(codes >> 2, prepend=-1) > 0]
        starts = np.searchsorted(codes >> 34, np.arange(count + 1))
        return cls(starts, codes >> 2 & 0xFFFFFFFF, codes & 3)

    def cells(self, articles: Ints) -> Ints:
        return ranges(self.starts[articles], self.starts[articles + 1] - self.starts[articles])

    def dense(self, articles: Ints) -> tuple[Ints, NDArray[np.int8]]:
        """The columns that these articles use, and their table."""
        columns = np.sort(self.columns[self.cells(articles)])
        used = columns[np.diff(columns, prepend=-1) > 0]
        return used, _table(self.starts, self.columns, self.zones, articles, used)


@kernel
def _table(
    starts: Ints, columns: Ints, zones: Ints, articles: Ints, used: Ints
) -> NDArray[np.int8]:
    table = np.full((len(articles), len(used)), ABSENT, np.int8)
    for row, article in enumerate(articles):
        own = slice(starts[article], starts[article + 1])
        table[row][np.searchsorted(used, columns[own])] = zones[own]
    return table


@dataclass(frozen=True)
class Phrasebook:
    wording: Wording
    passages: Passages
    words: Words
    mentions: Rows
    """Each article's words."""
    uses: Rows
    """Each article's phrases."""
    phrases: Ints
    """For each phrase its `LONGEST` words, padded with `NO_WORD`."""
    in_bodies: Mask
    """Whether anything but a headline writes it."""
    is_fragment: Mask
    """Whether it nearly always follows the same word: "account deficit"."""
    partners: set[tuple[int, int]]
    """Names that stand side by side: "Iran and Iraq"."""
    places: Ints
    """For every use, in the order of the phrases: phrase, article, first token and stop."""
    surfaces: list[str]
    plurals: dict[str, str]
    figures: NDArray[np.float64]
    """For each article, the share of numbers and units among its words."""

    @classmethod
    def of(cls, passages: Passages, wording: Wording) -> Phrasebook:
        passages = openings(passages)
        reading = Reading.of(passages, wording)
        articles, zones, count = reading.articles, reading.zones, passages.articles.height
        known = Words.of(reading, wording)
        first, length = _whole_phrases(reading, known)
        spelt = reading.words.take(first[:, None] + np.arange(LONGEST), mode="clip")
        spelt[np.arange(LONGEST) >= length[:, None]] = NO_WORD
        hashes, example, phrase, counts = np.unique(_hashed(spelt), True, True, True)
        places = np.array([phrase, articles[first], *reading.tokens[[first, first + length]]])
        content = np.flatnonzero(reading.kinds >= Kind.VERB)
        verbs, events = _events(reading, wording)
        mentioned = np.concatenate([content, reading.part_of, verbs])
        words = np.concatenate([reading.words[content], reading.parts, events])
        return cls(
            wording,
            passages,
            known,
            Rows.of(articles[mentioned], words, zones[mentioned], count),
            Rows.of(articles[first], phrase, zones[first], count),
            spelt[example],
            np.bincount(phrase, zones[first] != HEADLINE) > 0,
            _fragments(spelt[example], hashes, counts, known),
            _partners(reading, known),
            places[:, np.argsort(phrase, kind="stable")].copy(),
            passages.lexicon["surface"].to_list(),
            _plurals(passages, wording) if wording.indefinite else {},
            _figures(passages, reading),
        )

    @cached_property
    def rarity(self) -> NDArray[np.float64]:
        """Each word's inverse document frequency."""
        holders = np.bincount(self.mentions.columns, minlength=len(self.words.text))
        return np.asarray(np.log((self.passages.articles.height + 1) / np.maximum(holders, 1)))

    def are_partners(self, one: int, other: int) -> bool:
        return (one, other) in self.partners or (other, one) in self.partners

    def written(self, phrase: int, among: Mask) -> str:
        """The phrase as it is most often written, among some of the articles."""
        start, stop = self.places[0].searchsorted([phrase, phrase + 1])
        uses = self.places[1:, start:stop]
        uses = uses[1:, among[uses[0]].nonzero()[0][:_SPELLINGS_COUNTED]].T.tolist()
        forms, surfaces = memoryview(self.passages.forms), self.surfaces
        spellings = [[surfaces[form] for form in forms[first:end]] for first, end in uses]
        return self.passages.separator.join(max(spellings, key=spellings.count)).replace(" / ", "/")


def _whole_phrases(reading: Reading, known: Words) -> tuple[Ints, Ints]:
    """The first word and the length of each run that could stand alone as a noun phrase."""
    kinds, is_noun = reading.kinds, reading.kinds == Kind.NOUN
    # A name is whole even where it qualifies a noun.
    is_name = (kinds == Kind.NAME) & known.is_name[reading.words]
    reach = np.flatnonzero(is_name | (is_noun & ~following(is_noun & ~reading.opens)))
    # What follows a number measures, as in "5,000 ounces of gold".
    links = previous(is_noun & ~previous(reading.lexicon.is_figure[reading.forms]))
    inside = (kinds >= Kind.ADJECTIVE) | ((kinds == Kind.LINK) & links)
    firsts = []
    for _ in range(LONGEST):
        firsts.append(reach[kinds[reach] >= Kind.ADJECTIVE])
        reach = reach[~reading.opens[reach]] - 1
        reach = reach[inside[reach]]
    return np.concatenate(firsts), np.repeat(np.arange(LONGEST) + 1, list(map(len, firsts)))


def _events(reading: Reading, wording: Wording) -> tuple[Ints, Ints]:
    """Where a verb tells of an event, and the word that is the event's noun."""
    numbers = {word: number for number, word in enumerate(reading.vocabulary)}
    nouns = np.full(len(reading.vocabulary), NO_WORD)
    for verb in wording.events.keys() & numbers.keys():
        nouns[numbers[verb]] = numbers[wording.events[verb]]
    verbs = np.flatnonzero((reading.kinds == Kind.VERB) & (nouns[reading.words] != NO_WORD))
    return verbs, nouns[reading.words[verbs]]


def _fragments(phrases: Ints, hashes: NDArray[np.uint64], counts: Ints, known: Words) -> Mask:
    longer = np.flatnonzero((phrases[:, 1] != NO_WORD) & ~known.is_name[phrases[:, 0]])
    tails = _hashed(np.column_stack([phrases[longer, 1:], np.full(len(longer), NO_WORD)]))
    found = hashes.searchsorted(tails).clip(max=len(hashes) - 1)
    bound = (hashes[found] == tails) & (counts[longer] > _NEARLY_ALWAYS * counts[found])
    return np.bincount(found[bound], minlength=len(phrases)) > 0


def _partners(reading: Reading, known: Words) -> set[tuple[int, int]]:
    places = np.flatnonzero(known.is_place[reading.words])
    near = np.flatnonzero(np.diff(places) == 2)
    firsts = places[near][reading.kinds[places[near] + 1] <= Kind.LINK]
    pairs = Counter(
        zip(reading.words[firsts].tolist(), reading.words[firsts + 2].tolist(), strict=True)
    )
    return {pair for pair, count in pairs.items() if count > 1}


def _hashed(rows: Ints) -> NDArray[np.uint64]:
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        hashes = (hashes ^ hashes >> np.uint64(29)) * _MIX + (column + 2).astype(np.uint64)
    return hashes


def _plurals(passages: Passages, wording: Wording) -> dict[str, str]:
    """Each noun's commonest, since a misspelling has the same term."""
    surface, term = pl.col("surface"), pl.col("term")
    uses = np.bincount(passages.forms, minlength=passages.lexicon.height)
    nouns = passages.lexicon.with_columns(uses=uses).filter(
        pl.col("tag") == "NOUN", surface != term, surface.str.contains(r"^\p{Ll}.*s$")
    )
    regular = {noun: f"{noun}s" for noun in wording.events.values() if noun[-1] not in "shy"}
    return regular | dict(nouns.sort("uses", "surface").select("term", "surface").iter_rows())


def _figures(passages: Passages, reading: Reading) -> NDArray[np.float64]:
    figures, words = (
        sums(chosen[passages.forms], passages.starts)
        for chosen in (reading.lexicon.is_figure, ~reading.lexicon.is_punctuation)
    )
    shares: NDArray[np.float64] = figures / np.maximum(words, 1)
    return shares
