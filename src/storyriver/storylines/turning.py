"""Which steps of a window's spans are turning points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from storyriver.settings import LakeSettings
from storyriver.storylines.discoveries import FALSE_DISCOVERY_RATE, discoveries
from storyriver.storylines.fit import Carriers, Fit, Flags, Floats, Ints, largest, unit_rows
from storyriver.storylines.permutation import ShiftTest
from storyriver.storylines.portraits import distributions
from storyriver.storylines.spans import LEAST_ARTICLES, LEAST_TO_COMPARE, Span
from storyriver.storylines.subjects import Subject, SubjectTest
from storyriver.topics.crew import Crew
from storyriver.topics.kernels import kernel

LEAST_STRENGTH = 0.1
MOST_TURNING = 0.2
"""Share of a window's tested steps. Real news always moves, and alerts must stay rare."""

# The chance that a window in which nothing changed has a turning point.
_FALSE_ALARMS = 0.01
_SUBJECT_ERROR_SHARE = 0.1
_TESTED_WORDS = 300
_FIRST_SHUFFLES = 99
_REPORTED_SHUFFLES = 999
_ENOUGH_AS_LARGE = 20
_SUSPECTS = 150
_ECHO_SHARE = 0.8
_ECHO_TERMS = 8


@dataclass(frozen=True)
class Step:
    """A span's move from one slice to a later one, with the two tests of whether it changed."""

    span: Span
    previous: int
    slice: int
    shift: ShiftTest
    subject: Subject

    @property
    def p_value(self) -> float:
        """The two tests share one chance of error."""
        return min(
            self.shift.p_value / (1 - _SUBJECT_ERROR_SHARE),
            self.subject.p_value / _SUBJECT_ERROR_SHARE,
            1,
        )

    @property
    def strength(self) -> float:
        shift = self.shift.strength
        return max(shift, self.subject.strength) if self.subject.term_ids else shift


@dataclass(frozen=True)
class Verdict:
    step: Step
    distance: float
    strength: float
    is_turn: bool


def reached(span: Span, fit: Fit) -> range:
    """The slices whose steps this window answers for: its own, and the first after them."""
    return span.within(range(fit.own.start, fit.own.stop + 1))


def judge_steps(
    fit: Fit,
    spans: Sequence[Span],
    blind: Sequence[Carriers],
    settings: LakeSettings,
    window: int,
    crew: Crew,
) -> list[Verdict]:
    """Every step with enough articles on both sides. `window` seeds each window differently."""
    by_permutation = settings.turning_rule == "permutation"
    least = LEAST_TO_COMPARE if by_permutation else 1
    spread = np.bincount(fit.vocabularies.indices)

    def steps_of(number: int) -> list[Step]:
        span = spans[number]
        return list(_steps(fit, span, blind[span.topic], spread, least, (settings.seed, window)))

    steps = [step for found in crew.each(steps_of, len(spans)) for step in found]
    if not steps:
        return []
    if by_permutation:
        turns = _permutation_rule(steps, settings.turning_threshold)
        measures = [(step.shift.distance, step.strength) for step in steps]
    else:
        distances, turns = _paper_rule(fit, steps, settings.turning_threshold)
        measures = [(distance, distance) for distance in distances]
    return [
        Verdict(step, *measure, bool(is_turn))
        for step, measure, is_turn in zip(steps, measures, turns, strict=True)
    ]


def _steps(
    fit: Fit, span: Span, carriers: Carriers, spread: Ints, least: int, seed: tuple[int, int]
) -> Iterator[Step]:
    """Into each slice that has enough articles, from the last one that had."""
    shown = fit.carriers[span.topic].sizes
    filled = [at for at in span.slices if carriers.sizes[at] >= least and shown[at]]
    words, held = _telling_words(carriers, spread), fit.vocabularies[carriers.articles]
    days = fit.assignments["day"].to_physical().to_numpy()[carriers.articles]
    totals, since = carriers.by_slice(words, np.ones(len(days))), span.first
    subjects = SubjectTest(carriers, held, days)
    for previous, current in pairwise(filled):
        if current not in reached(span, fit):
            continue
        before, after = (np.r_[carriers.rows(at)] for at in (previous, current))
        blame = words @ (totals[current] / len(after) - totals[previous] / len(before))
        before = _without_echoes(held, before, -blame[before])
        after = _without_echoes(held, after, blame[after])
        older = np.r_[carriers.rows(since, previous - 1)]
        rng = np.random.default_rng([*seed, span.topic, current])
        shift = ShiftTest(words[np.r_[before, after]], len(before), rng)
        shift.shuffle(_FIRST_SHUFFLES)
        yield Step(span, previous, current, shift, subjects.new_subject(after, before, older))
        # After a turn every word is new to the older slices, so they are no measure of news.
        if shift.strength >= LEAST_STRENGTH and not shift.as_large:
            since = current


def _telling_words(carriers: Carriers, spread: Ints) -> sp.csr_array:
    """Each article as the test sees it. No weight here knows a date, so shuffling stays fair.

    A word counts for less the more of the topic's articles have it, and the more of its articles
    lie outside the topic. Otherwise the words that never change would drown those that do.
    `spread` is the number of the window's articles that hold each term.
    """
    holders = np.bincount(carriers.words.indices, minlength=len(carriers.term_ids))
    rarity = np.log((len(carriers.weights) + 1) / holders)
    loyalty = np.sqrt(holders / spread[carriers.term_ids])
    words = unit_rows((carriers.words * (rarity * loyalty)).tocsr())
    words = (words * np.sqrt(carriers.weights)[:, None]).tocsr()
    return words[:, largest(words.sum(axis=0) * (holders >= LEAST_ARTICLES), _TESTED_WORDS)]


def _without_echoes(held: sp.csr_array, rows: Ints, blame: Floats) -> Ints:
    """Count once the rewrites of one article that were too loose to be marked as duplicates.

    Only the articles that do most for the change are compared, as no others can fake a turn.
    """
    suspects = np.argsort(-blame, kind="stable")[:_SUSPECTS]
    is_echo = _echoes(held.indptr, held.indices, rows[suspects], held.shape[1])
    return np.delete(rows, suspects[is_echo])


@kernel
def _echoes(starts: Ints, terms: Ints, rows: Ints, size: int) -> Flags:
    """Whether each row has most of its terms in common with one before it."""
    is_echo, holder = np.zeros(len(rows), np.bool_), np.full(size, -1, np.int16)
    for later, row in enumerate(rows):
        own = terms[starts[row] : starts[row + 1]]
        holder[own] = later
        for other in rows[:later]:
            theirs = terms[starts[other] : starts[other + 1]]
            needed = max(_ECHO_SHARE * max(len(own), len(theirs)), _ECHO_TERMS)
            at_most = len(theirs) if len(own) >= needed else 0
            for term in theirs:
                if at_most < needed:
                    break
                at_most -= holder[term] != later
            is_echo[later] |= at_most >= needed
    return is_echo


def _permutation_rule(steps: Sequence[Step], threshold: float | None) -> Flags:
    least = LEAST_STRENGTH if threshold is None else threshold
    passed = _significant(steps, least)
    strengths = np.array([step.strength for step in steps])
    turns = passed & (strengths >= least)
    if threshold is not None:
        return turns
    strongest = largest(strengths * turns, max(1, int(MOST_TURNING * len(steps))))
    return np.isin(np.arange(len(steps)), strongest)


def _significant(steps: Sequence[Step], least_strength: float) -> Flags:
    """Shuffle until Benjamini-Hochberg has settled every step that is strong enough to report.

    With a fixed 999 shuffles a lone turn could never pass among hundreds of steps.
    """
    most = _ENOUGH_AS_LARGE * len(steps) / FALSE_DISCOVERY_RATE
    while True:
        p_values = np.array([step.p_value for step in steps])
        passed = discoveries(p_values) & discoveries(p_values, _FALSE_ALARMS).any()
        unsettled = [
            step.shift
            for step, has_passed in zip(steps, passed, strict=True)
            if step.strength >= least_strength
            and step.shift.as_large < _ENOUGH_AS_LARGE
            and step.shift.shuffles < (_REPORTED_SHUFFLES if has_passed else most)
            and not (has_passed and step.subject.term_ids)
        ]
        if not unsettled:
            return passed
        for test in unsettled:
            test.shuffle(max(_REPORTED_SHUFFLES - test.shuffles, test.shuffles + 1))


def _paper_rule(fit: Fit, steps: Sequence[Step], threshold: float | None) -> tuple[Floats, Flags]:
    """1 - cosine between the model's word distributions, against a threshold or the quartile."""
    topics, previous, current = np.array([(s.span.topic, s.previous, s.slice) for s in steps]).T
    words = distributions(fit)
    cosines = (words[previous * fit.topics + topics] * words[current * fit.topics + topics]).sum(1)
    distances = np.maximum(1 - cosines, 0)
    if threshold is None:
        threshold = np.quantile(distances[current == current.min()], 0.25)
    return distances, distances >= threshold
