"""What one topic's top articles say: how true each word is of them, and how much it tells."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from storyriver.labels.phrasebook import ABSENT, NO_WORD, Phrasebook
from storyriver.labels.reading import HEADLINE, Ints
from storyriver.text.tokens import Mask
from storyriver.topics.kernels import kernel

Floats = NDArray[np.float64]

# How true a word is of an article that has it in its headline, its lead, later, or nowhere.
TRUTH = np.array([1.0, 0.8, 0.5, 0.0])
COVERED = 0.35
"""The least truth at which a label counts as covering an article."""

# What is left of a label's truth for each of its words that an article lacks.
_LACKS_VAGUE, _LACKS_WORD, _LACKS_NAME = 0.85, 0.55, 0.1
# And if its headline has none of them, names and vague nouns aside.
_NOT_HEADLINED = 0.6
_TOP_ARTICLES = 60
_LEADING_ARTICLES = 10
_LEAST_OF_BEST = 0.15
_RANK_OFFSET = 8
_LEADING_WORDS = 60
_STEM_LETTERS = 4


@dataclass(frozen=True)
class Subject:
    articles: Ints
    weights: Floats
    """They add up to 1."""
    words: Ints
    """The phrasebook's words that the articles hold; the columns of what follows."""
    truth: Floats
    """[article, word]"""
    worth: Floats
    """What a label gains by each word."""
    own: Floats
    """How much of each word's truth is its own, and not its relatives'."""
    lacking: Floats
    kin: dict[int, set[int]]
    book: Phrasebook

    @classmethod
    def of(cls, book: Phrasebook, relevance: Floats, background: Floats) -> Subject:
        """`background` is each word's mean truth in the articles that it is to be told from."""
        told = np.flatnonzero(relevance)
        top = told[np.argsort(-relevance[told], kind="stable")[:_TOP_ARTICLES]]
        top = top[relevance[top] >= _LEAST_OF_BEST * relevance[top[0]]]
        weights = relevance[top] / (np.arange(len(top)) + _RANK_OFFSET)
        weights /= weights.sum()
        words, zones = book.mentions.dense(top)
        coverage = weights @ TRUTH[zones]
        specificity = np.log1p(coverage / background[words])

        kin: dict[int, set[int]] = {}
        own_zones = zones.copy()
        leading = np.argsort(-coverage * specificity, kind="stable")[:_LEADING_WORDS].tolist()
        for word, other in _relatives(book, {at: words[at] for at in leading}):
            kin.setdefault(word, set()).add(other)
            specificity[word] = max(specificity[word], specificity[other])
            zones[:, word] = np.minimum(zones[:, word], own_zones[:, other])

        # Editors put in a headline what an article is about, and leave out its routine.
        headlined = (weights @ (zones == HEADLINE) + 0.03) / (weights @ (zones != ABSENT) + 0.03)
        worth = specificity**0.5 * headlined ** np.where(book.words.is_name[words], 0.8, 0.5)
        worth[book.words.is_vague[words]] *= 0.4
        worth[book.words.is_person[words]] *= 0.6
        truth = TRUTH[zones]
        lacking = np.where(book.words.is_name[words], _LACKS_NAME, _LACKS_WORD)
        lacking[book.words.is_vague[words]] = _LACKS_VAGUE
        return cls(
            top, weights, words, truth, worth, coverage / (weights @ truth), lacking, kin, book
        )

    @cached_property
    def leading(self) -> Floats:
        """Weights that count the first articles alike, and no others: those that a reader sees."""
        is_leading = np.arange(len(self.articles)) < _LEADING_ARTICLES
        return np.asarray(is_leading / is_leading.sum())

    @property
    def cohesion(self) -> float:
        """The median cosine between two of the first articles. One tight cluster adds little."""
        vectors = self.truth[:_LEADING_ARTICLES] * self.book.rarity[self.words]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        cosines = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
        return float(np.median(cosines)) if len(cosines) else 0.0

    def columns(self, words: Ints) -> Ints:
        """`NO_WORD` for padding and links."""
        found = self.words.searchsorted(words).clip(max=len(self.words) - 1)
        return np.where(self.words[found] == words, found, NO_WORD)

    def truth_of(self, labels: Ints) -> Floats:
        """[article, label], for labels given as rows of columns."""
        known = self.book.words
        is_telling = ~known.is_name[self.words] & ~known.is_vague[self.words]
        return _truth_of(self.truth, self.lacking, is_telling, labels)

    def richness(self, labels: Ints) -> Floats:
        """Each further word adds less than the one before."""
        richness: Floats = (self.worth[labels] * (labels != NO_WORD)).sum(1) ** 0.65
        return richness

    def repeats(self, columns: tuple[int, ...]) -> bool:
        """As in "Bank of England bank", "Iran Iranian attack" and "killing deaths"."""
        text = " ".join(self.book.words.text[self.words[column]] for column in columns)
        parts = text.split() if self.book.wording.is_spaced else re.findall(r"(?=(\S\S))", text)
        parts = [self.book.wording.events.get(part.removesuffix("ing"), part) for part in parts]
        return len(set(parts)) < len(parts) or any(
            not self.kin[column].isdisjoint(columns) for column in columns if column in self.kin
        )


@kernel
def _truth_of(truth: Floats, lacking: Floats, is_telling: Mask, labels: Ints) -> Floats:
    found = np.empty((len(truth), len(labels)))
    for article in range(len(truth)):
        for label in range(len(labels)):
            total, words, kept, is_headlined = 0.0, 0, 1.0, False
            for word in labels[label]:
                if word != NO_WORD:
                    own = truth[article, word]
                    total, words = total + own, words + 1
                    kept *= 1 if own else lacking[word]
                    is_headlined |= own == TRUTH[HEADLINE] and is_telling[word]
            found[article, label] = (
                total / words * (kept if is_headlined else kept * _NOT_HEADLINED)
            )
    return found


def usual_truth(book: Phrasebook, articles: Ints) -> Floats:
    """Each word's mean truth over some of the book's articles."""
    mentions, cells = book.mentions, book.mentions.cells(articles)
    totals = np.bincount(
        mentions.columns[cells], TRUTH[mentions.zones[cells]], len(book.words.text)
    )
    return totals / max(len(articles), 1)


def _relatives(book: Phrasebook, leading: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Such as "Brazil" and "Brazilian", "acquire" and "acquisition", "quake" and "earthquake".

    The rule is loose, and safe only among the few words that lead one topic.
    """
    known, columns = book.words, {book.words.text[word]: at for at, word in leading.items()}
    families = defaultdict(list)
    for text in sorted(columns, key=len):
        if len(text) >= _STEM_LETTERS:
            families[text[:_STEM_LETTERS], 0].append(text)
            families[text[-_STEM_LETTERS:], -1].append(text)
    for family in families.values():
        for short, long in combinations(family, 2):
            one, other = leading[columns[short]], leading[columns[long]]
            if known.is_name[one]:
                # "Texas" is no relative of "Texaco".
                related = long.startswith(short[:-2] if known.is_demonym[other] else short)
            else:
                stem = short[: max(len(short) - 2, _STEM_LETTERS)]
                # Nor is "exit" one of "Brexit".
                is_compound = long.endswith(short) and not known.is_name[other]
                related = long.startswith(stem) or is_compound
            if related and known.sizes[one] == known.sizes[other]:
                yield from ((columns[short], columns[long]), (columns[long], columns[short]))
