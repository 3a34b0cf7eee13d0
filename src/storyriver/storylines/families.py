"""Topics that are phases of one story.

With topics to spare, the model often gives a story a second one when it turns. Read apart,
neither changes, and the sharpest turns would be the ones that are missed.
"""

from dataclasses import replace

import numpy as np

from storyriver.storylines.fit import Fit, Ints, stacked, unit_rows
from storyriver.storylines.spans import ABSENT_RATIO, LEAST_TO_COMPARE

_HANDOVER_WORDS = 0.4
_HANDOVER_OVERLAP = 0.25
_SAME_ARTICLES = 0.6


def with_families(fit: Fit) -> Fit:
    """The fit with each such family of topics read as one."""
    central = np.array([carriers.central_sizes for carriers in fit.carriers])
    families = np.arange(fit.topics)
    for phase, host in _companions(fit, central):
        families[families == families[phase]] = families[host]
    for one, other in _alike(fit, central):
        some, others = (central[families == families[topic]].max(axis=0) for topic in (one, other))
        if np.minimum(some, others).sum() <= _HANDOVER_OVERLAP * min(some.sum(), others.sum()):
            families[families == families[other]] = families[one]
    return fit if len(set(families)) == fit.topics else replace(fit, families=families, apart=fit)


def _companions(fit: Fit, central: Ints) -> list[tuple[int, int]]:
    """Each topic that runs for a while in just the articles of another, with that other."""
    sizes = np.array([carriers.sizes for carriers in fit.carriers])
    due = central.sum(axis=1, keepdims=True) * fit.slice_sizes / fit.slice_sizes.sum()
    is_absent = central <= ABSENT_RATIO * due
    pairs = []
    for topic in np.flatnonzero((due * is_absent).sum(axis=1) >= LEAST_TO_COMPARE):
        carriers, runs = fit.carriers[topic], ~is_absent[topic]
        articles = carriers.articles[runs[carriers.slices]]
        shared = fit.carried[articles].sum(axis=0)
        shared[topic] = 0
        overlap = shared / (sizes[:, runs].sum(axis=1) + len(articles) - shared)
        if overlap.max() >= _SAME_ARTICLES:
            pairs.append((int(topic), int(overlap.argmax())))
    return pairs


def _alike(fit: Fit, central: Ints) -> list[tuple[int, int]]:
    """The pairs of topics whose words are near enough for one to succeed the other, best first."""
    sums = [
        (carriers.term_ids, carriers.weights @ carriers.directions) for carriers in fit.carriers
    ]
    words = unit_rows(stacked(sums, len(fit.terms)))
    is_large = central.sum(axis=1) >= LEAST_TO_COMPARE
    cosines = np.triu((words @ words.T).toarray(), 1) * np.outer(is_large, is_large)
    some, others = np.nonzero(cosines >= _HANDOVER_WORDS)
    return [(some[at], others[at]) for at in np.argsort(-cosines[some, others], kind="stable")]
