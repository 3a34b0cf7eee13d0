"""Splitting and merging whole topics.

A sampler that moves one token at a time hardly ever parts two stories that share a topic, or joins
two topics that share a story. A merge frees a topic and a split fills it again; the two are made
together when that raises the collapsed log posterior.
"""

from math import lgamma, log

import numpy as np
from numpy.typing import NDArray

from storyriver.topics import kernels
from storyriver.topics.arrays import gather
from storyriver.topics.chain import Chain
from storyriver.topics.crew import Crew
from storyriver.topics.kernels import Array, kernel

_BISECTION_STEPS = 8
_SMOOTHING = 0.1


def regroup(chain: Chain, rng: np.random.Generator, crew: Crew, caution: float = 1.0) -> int:
    """Make the splits that gain more than `caution` times what a merge loses; return how many."""
    corpus, assignments, alpha = chain.corpus, chain.assignments, chain.alpha
    order, starts = kernels.group(assignments, chain.topics)
    terms, articles = gather(corpus.terms, order), gather(corpus.articles, order)
    leaves = np.zeros(len(order), np.bool_)
    seed = rng.integers(2**64, dtype=np.uint64)

    def bisect(topic: int) -> float:
        own = slice(starts[topic], starts[topic + 1])
        return _bisect(
            terms[own], articles[own], leaves[own], corpus.vocabulary_size, chain.eta, seed
        )

    gains = np.array(crew.each(bisect, chain.topics))
    moves = _choose(gains, _merge_losses(chain), np.diff(starts), caution)
    for split, keeper, freed in moves:
        own = slice(starts[split], starts[split + 1])
        assignments[order[starts[freed] : starts[freed + 1]]] = keeper
        assignments[order[own][leaves[own]]] = freed
        alpha[keeper] = max(alpha[keeper], alpha[freed])
        alpha[freed] = alpha[split]
        chain.regrouped[[split, keeper, freed]] = True
    if moves:
        chain.assign(assignments)
    return len(moves)


def _choose(
    gains: NDArray[np.float64],
    losses: NDArray[np.float64],
    sizes: NDArray[np.int64],
    caution: float,
) -> list[tuple[int, int, int]]:
    """Pair the best splits with the cheapest merges: the topic split, kept and freed."""
    moves = []
    np.fill_diagonal(losses, np.inf)
    for split in np.argsort(-gains, kind="stable"):
        if np.isinf(losses[split]).all():
            continue
        losses[split, :] = losses[:, split] = np.inf
        pair = np.unravel_index(losses.argmin(), losses.shape)
        if gains[split] <= max(losses[pair], caution * losses[pair]):
            break
        freed, keeper = sorted(map(int, pair), key=lambda topic: sizes[topic])
        moves.append((int(split), keeper, freed))
        # An empty topic merges with any other for nothing, and leaves that one free to move.
        for topic in (freed, keeper) if sizes[freed] else (freed,):
            losses[topic, :] = losses[:, topic] = np.inf
    return moves


def _merge_losses(chain: Chain) -> NDArray[np.float64]:
    """What the log posterior loses when two topics become one, for every pair."""
    size = chain.corpus.vocabulary_size
    totals = chain.term_counts.sum(axis=0, dtype=np.float64)
    losses: NDArray[np.float64] = (
        _pooling_gains(totals[None, :].astype(np.float32), chain.eta * size)
        - _pooling_gains(np.ascontiguousarray(chain.term_counts), chain.eta)
        - _pooling_gains(np.ascontiguousarray(chain.article_counts), float(chain.alpha.mean()))
    )
    return losses + losses.T


@kernel
def _pooling_gains(counts: Array, prior: float) -> Array:
    """Over the rows, what a Dirichlet-multinomial's terms gain when two columns are added."""
    topics = counts.shape[1]
    gains = np.zeros((topics, topics))
    used, alone = np.empty(topics, np.int64), np.empty(topics)
    empty = lgamma(prior)
    table = np.array([lgamma(count + prior) for count in range(1024)])
    for row in counts:
        found = 0
        for topic in range(topics):
            if row[topic] > 0:
                count = int(row[topic])
                used[found] = topic
                alone[found] = table[count] if count < len(table) else lgamma(count + prior)
                for other in range(found):
                    both = count + int(row[used[other]])
                    together = table[both] if both < len(table) else lgamma(both + prior)
                    gains[used[other], topic] += together + empty - alone[found] - alone[other]
                found += 1
    return gains


@kernel
def _bisect(
    terms: Array, articles: Array, leaves: Array, size: int, eta: float, seed: np.uint64
) -> float:
    """Part one topic's articles in two; mark the smaller part's tokens and return the gain."""
    if len(terms) == 0:
        return -np.inf
    firsts = np.flatnonzero(np.diff(articles)) + 1
    bounds = np.concatenate((np.zeros(1, np.int64), firsts, np.full(1, len(terms))))
    sides = np.array([int(2 * kernels.uniform(seed, articles[at])) for at in bounds[:-1]])
    counts, totals = np.zeros((size, 2), np.float32), np.zeros(2)
    for run, side in enumerate(sides):
        for term in terms[bounds[run] : bounds[run + 1]]:
            counts[term, side] += 1
        totals[side] += bounds[run + 1] - bounds[run]

    for _ in range(_BISECTION_STEPS):
        for run, side in enumerate(sides):
            own = terms[bounds[run] : bounds[run + 1]]
            for term in own:
                counts[term, side] -= 1
            totals[side] -= len(own)
            # Each side is smoothed towards the whole topic, so a word of one article has no say.
            share = (totals[1] + 1) / (totals[0] + totals[1] + 2)
            odds, product = -len(own) * log(share / (1 - share)), 1.0
            for term in own:
                pooled = _SMOOTHING * (counts[term, 0] + counts[term, 1]) + 1
                product *= (counts[term, 1] + share * pooled) / (
                    counts[term, 0] + (1 - share) * pooled
                )
                if not 1e-200 < product < 1e200:
                    odds, product = odds + log(product), 1.0
            sides[run] = side = 1 if odds + log(product) > 0 else 0
            for term in own:
                counts[term, side] += 1
            totals[side] += len(own)

    smaller = np.argmin(totals)
    if totals[smaller] == 0:
        return -np.inf
    for run, side in enumerate(sides):
        leaves[bounds[run] : bounds[run + 1]] = side == smaller
    share = sides.mean()
    gain = len(sides) * (share * log(share) + (1 - share) * log(1 - share))
    gain += _pooled(totals[0], totals[1], eta * size)
    for term in range(size):
        if counts[term, 0] > 0 and counts[term, 1] > 0:
            gain -= _pooled(counts[term, 0], counts[term, 1], eta)
    return float(gain)


@kernel
def _pooled(first: float, second: float, prior: float) -> float:
    apart = lgamma(first + prior) + lgamma(second + prior)
    return lgamma(first + second + prior) + lgamma(prior) - apart
