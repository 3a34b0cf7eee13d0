"""Labels for one subject: its phrases, alone or joined to a name or an event."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

import numpy as np

from storyriver.labels.phrasebook import NO_WORD, Phrasebook
from storyriver.labels.reading import HEADLINE, Ints
from storyriver.labels.subject import COVERED, TRUTH, Floats, Subject
from storyriver.text.tokens import Mask

_PHRASES, _NAMES, _CORES, _EVENTS, _OF_A_MAKE = 16, 4, 10, 2, 6
_LEAST_EVENT = 0.15

# How well a label reads, by its number of written words.
_BY_SIZE = np.array([0, 0.4, 1, 1, 0.93, 0.82, 0.6])
# With one name in this share of the headlines, the articles tell of one event.
_ONE_EVENT = 0.35


class Make(IntEnum):
    PHRASE = 0
    """As the articles write it."""
    NAMED = 1
    """Who or where, then what: "Ecuador earthquake"."""
    EVENT = 2
    """What, then what the headlines' verbs say happened: "debt downgrades"."""
    PAIR = 3


class Proposal(NamedTuple):
    text: str
    words: tuple[int, ...]
    """Columns of the subject."""
    size: int
    """Its written words."""
    fluency: float
    truth: Floats
    """For each of the subject's articles."""
    score: float
    make: Make = Make.PHRASE
    has_link: bool = False
    """Whether it has a word such as "of" or "and"."""


@dataclass(frozen=True)
class Proposer:
    book: Phrasebook
    subject: Subject

    def proposals(self) -> tuple[list[Proposal], list[Proposal]]:
        """The labels worth ranking, and the plain phrases that they are made of."""
        phrases, known = self._phrases(), self.book.words
        plain = [p for p in phrases if not any(self.holds(known.is_name, p.words))][:_CORES]
        named = self._joined(Make.NAMED, list(self._names(phrases)), plain)
        is_complete = known.is_event | known.is_demonym | known.is_action | known.is_actor
        whats = [
            self._singular(what)
            for what in (*phrases[:_CORES], *named[:_NAMES])
            if not (what.has_link or self.holds(is_complete, what.words)[-1])
        ]
        events = self._joined(Make.EVENT, whats, self._events())
        return [*phrases, *named, *events], phrases

    def holds(self, quality: Mask, columns: Sequence[int]) -> list[bool]:
        return [quality[self.subject.words[column]] for column in columns]

    def general(self, proposal: Proposal) -> str:
        """Its text, in the plural if it stands for many like events rather than for one."""
        known, subject = self.book.words, self.subject
        head = subject.words[proposal.words[-1]]
        singular, is_event = known.text[head], proposal.make == Make.EVENT
        if not (proposal.text.endswith(singular) and singular in self.book.plurals):
            return proposal.text
        if not is_event and (
            not known.is_countable[head]
            or known.is_vague[head]
            or proposal.has_link
            or any(self.holds(known.is_name, proposal.words))
        ):
            return proposal.text
        told = subject.weights * (proposal.truth >= COVERED)
        headlined = subject.truth[:, known.is_name[subject.words]] == TRUTH[HEADLINE]
        if (told @ headlined).max(initial=0) > _ONE_EVENT * told.sum():
            return proposal.text
        return proposal.text.removesuffix(singular) + self.book.plurals[singular]

    def _phrases(self) -> list[Proposal]:
        book, subject = self.book, self.subject
        phrases, zones = book.uses.dense(subject.articles)
        uses = TRUTH[zones]
        spread = np.count_nonzero(uses, axis=0)
        shared = spread >= min(2, spread.max(initial=0))
        phrases, attested = phrases[shared], subject.weights @ uses[:, shared]
        spelt = book.phrases[phrases]
        columns = subject.columns(spelt)
        has_link = (columns != NO_WORD).sum(1) < (spelt != NO_WORD).sum(1)
        truth = subject.truth_of(columns)
        coverage = subject.weights @ truth
        fluency = np.minimum(1, attested / coverage) ** 0.15 * self._form(
            phrases, columns, has_link
        )
        sizes = (book.words.sizes[spelt] * (spelt >= 0)).sum(1)
        scores = coverage * subject.richness(columns) * fluency * _BY_SIZE.take(sizes, mode="clip")

        is_name = book.words.is_name[spelt[:, 0]] & (spelt[:, 1] == NO_WORD)
        order = np.argsort(-scores, kind="stable")
        articles = np.zeros(book.passages.articles.height, np.bool_)
        articles[subject.articles] = True
        found = []
        best = np.concatenate((order[~is_name[order]][:_PHRASES], order[is_name[order]][:_NAMES]))
        for at, row in zip(best.tolist(), columns[best].tolist(), strict=True):
            words = tuple(column for column in row if column != NO_WORD)
            if not subject.repeats(words):
                text = book.written(phrases[at], articles)
                if is_name[at] and self.holds(book.words.is_possessive, words)[0]:
                    text += "'s"
                measures = sizes[at], fluency[at], truth[:, at], scores[at]
                found.append(Proposal(text, words, *measures, has_link=bool(has_link[at])))
        return best_first(found)

    def _form(self, phrases: Ints, columns: Ints, has_link: Mask) -> Floats:
        """How much each phrase reads like a label, whatever it says."""
        known, words = self.book.words, self.book.phrases[phrases]
        length, counts = (words != NO_WORD).sum(1), columns != NO_WORD
        head = words[np.arange(len(words)), length - 1]
        common = counts & ~known.is_name[words]
        faults = (
            ((common.sum(1) == 1) & (length > 1), 0.85),
            (~self.book.in_bodies[phrases], 0.75),
            (has_link, 0.85),
            (~(common & ~known.is_vague[words]).any(1), 0.8),
            (known.is_name[head] & ~has_link, 0.7),
            (known.is_demonym[head], 0.3),
            (known.is_actor[head], 0.55),
            (known.is_verb[head] & ~known.is_name[head], 0.2),
            (self.book.is_fragment[phrases], 0.7),
        )
        form: Floats = np.prod([np.where(holds, kept, 1) for holds, kept in faults], axis=0)
        return form

    def _joined(self, make: Make, firsts: list[Proposal], lasts: list[Proposal]) -> list[Proposal]:
        """The best that a first and a last part make, though no article need write them so."""
        subject, wording = self.subject, self.book.wording
        pairs = [(a, b) for a in firsts for b in lasts if a.size + b.size < len(_BY_SIZE)]
        if not pairs:
            return []
        columns = padded([first.words + last.words for first, last in pairs])
        truths = subject.truth_of(columns)
        sizes, fluency = np.array([(a.size + b.size, a.fluency * b.fluency) for a, b in pairs]).T
        scores = subject.weights @ truths * subject.richness(columns) * fluency
        scores *= _BY_SIZE[sizes.astype(int)] * wording.compounding
        pattern, found = wording.named if make == Make.NAMED else wording.compound, []
        for at in np.argsort(-scores, kind="stable"):
            first, last = pairs[at]
            if not subject.repeats(words := first.words + last.words):
                text, size = pattern.format(first.text, last.text), first.size + last.size
                label = Proposal(text, words, size, fluency[at], truths[:, at], scores[at], make)
                found.append(label._replace(has_link=first.has_link or last.has_link))
            if len(found) == _OF_A_MAKE:
                break
        return found

    def _names(self, phrases: list[Proposal]) -> Iterator[Proposal]:
        known = self.book.words
        stands_alone = known.is_name & ~known.is_within_name
        names = [p for p in phrases if len(p.words) == 1 and self.holds(stands_alone, p.words)[0]]
        for name in names:
            is_where = self.holds(known.is_place | known.is_demonym, name.words)[0]
            yield name._replace(fluency=0.95 if is_where else 0.85)
        places = [name for name in names if self.holds(known.is_place, name.words)[0]]
        for one, other in combinations(places, 2):
            if self.book.are_partners(*self.subject.words[[*one.words, *other.words]]):
                text = self.book.wording.between.format(one.text, other.text)
                size = one.size + other.size - 1
                yield one._replace(text=text, words=one.words + other.words, size=size, fluency=0.9)

    def _events(self) -> list[Proposal]:
        subject, known = self.subject, self.book.words
        headlined = subject.weights @ (subject.truth == TRUTH[HEADLINE])
        scores = headlined * subject.worth * known.is_event[subject.words]
        return [
            Proposal(known.text[subject.words[at]], (at,), 1, 1, subject.truth[:, at], 0)
            for at in np.argsort(-scores, kind="stable")[:_EVENTS].tolist()
            if scores[at] and headlined[at] > _LEAST_EVENT
        ]

    def _singular(self, proposal: Proposal) -> Proposal:
        """As a noun stands before another: "price cuts"."""
        head = self.book.words.text[self.subject.words[proposal.words[-1]]]
        plural = self.book.plurals.get(head)
        if plural and proposal.text.endswith(plural):
            return proposal._replace(text=proposal.text.removesuffix(plural) + head)
        return proposal


def padded(labels: Sequence[tuple[int, ...]]) -> Ints:
    width = max(map(len, labels))
    return np.array([words + (NO_WORD,) * (width - len(words)) for words in labels])


def best_first(proposals: list[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda proposal: -proposal.score)
