"""Step one: LDA over a whole window, blind to time."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyriver import progress
from storyriver.topics.chain import ETA, Chain
from storyriver.topics.corpus import Corpus
from storyriver.topics.crew import Crew
from storyriver.topics.fit import Start, Timeline
from storyriver.topics.regroup import regroup

SHARE_OF_TIME = 0.8

_SWEEPS_A_ROUND = 10
_HOT_ROUNDS = 10
_COOL_ROUNDS = 4
_HOT_ALPHA = 0.3
_HOTTEST_ETA = 0.15
_HOT_PRIOR_SHARE = 0.2
_WARM_ROUNDS = 8
_LEAST_SWEEPS = 2
_LEANING_SWEEPS = 5
_FOLD_IN_SWEEPS = 20
# A story that is being followed is broken up only for a clear gain.
_WARM_CAUTION = 1.5


class Blind(NamedTuple):
    assignments: NDArray[np.uint16]
    """Every token's topic, those held out included."""
    alpha: NDArray[np.float32]
    regrouped: NDArray[np.bool_]


def fit_blind(
    corpus: Corpus, topics: int, start: Start | None, rng: np.random.Generator, crew: Crew
) -> Chain:
    chain = Chain(corpus, topics, rng, crew)
    if not len(corpus.terms):
        return chain
    sweeps = _SWEEPS_A_ROUND
    if start:
        chain.assign(_continued(corpus, topics, start, rng, crew))
        chain.learn_alpha()
        due = _WARM_ROUNDS * min(1, 2 * start.new_share)
        rounds, done = max(1, math.ceil(due)), 0
        sweeps = min(sweeps, max(_LEAST_SWEEPS, math.ceil(due * sweeps)))
    else:
        chain.scatter()
        rounds, done = _HOT_ROUNDS + _COOL_ROUNDS, _HOT_ROUNDS
        _temper(chain, rng, crew, rounds)
    while done < rounds:
        regroup(chain, rng, crew, _WARM_CAUTION if start else 1)
        for half in (sweeps // 2, sweeps - sweeps // 2):
            chain.sweep(half)
            chain.learn_alpha()
        done += 1
        progress.report(SHARE_OF_TIME * done / rounds)
    return chain


def assign_blind(
    timeline: Timeline, topics: int, start: Start | None, rng: np.random.Generator, crew: Crew
) -> Blind:
    corpus, held_out = timeline.corpus, timeline.held_out
    start = start and start.select(corpus, ~held_out)
    chain = fit_blind(corpus.select(~held_out), topics, start, rng, crew)
    assignments = np.empty(len(corpus.terms), np.uint16)
    assignments[corpus.per_token(~held_out)] = chain.assignments
    folded = fold_in(corpus.select(held_out), chain, rng)
    assignments[corpus.per_token(held_out)] = folded.assignments
    return Blind(assignments, chain.alpha, chain.regrouped)


def fold_in(corpus: Corpus, fitted: Chain, rng: np.random.Generator) -> Chain:
    """A chain over other articles, which takes the fitted topics as they are."""
    chain = fitted.follower(corpus, rng)
    chain.sweep(_FOLD_IN_SWEEPS)
    return chain


def _temper(chain: Chain, rng: np.random.Generator, crew: Crew, rounds: int) -> None:
    """Under loose priors words move freely, and topics form several times sooner."""
    corpus = chain.corpus
    mean_count = len(corpus.terms) / (chain.topics * corpus.vocabulary_size)
    chain.eta = float(np.clip(_HOT_PRIOR_SHARE * mean_count, ETA, _HOTTEST_ETA))
    chain.alpha[:] = _HOT_ALPHA
    for done in range(1, _HOT_ROUNDS + 1):
        chain.sweep(_SWEEPS_A_ROUND)
        if done % 3 == 0:
            regroup(chain, rng, crew)
        progress.report(SHARE_OF_TIME * done / rounds)
    chain.eta = ETA


def _continued(
    corpus: Corpus, topics: int, start: Start, rng: np.random.Generator, crew: Crew
) -> NDArray[np.uint16]:
    """Seen articles keep their topics; the others are fitted with the earlier counts as a prior."""
    chain = Chain(corpus.select(~start.seen), topics, rng, crew)
    chain.scatter()
    prior = np.zeros_like(chain.term_counts)
    prior[:, : start.term_counts.shape[1]] = start.term_counts
    for learns in (False, True):
        chain.lean_on(prior, learns)
        chain.sweep(_LEANING_SWEEPS)
    assignments, seen = np.empty(len(corpus.terms), np.uint16), corpus.per_token(start.seen)
    assignments[seen], assignments[~seen] = start.assignments, chain.assignments
    return assignments
