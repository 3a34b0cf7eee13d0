"""What every labeller is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from storyriver.settings import LakeSettings
from storyriver.text.passages import Passages
from storyriver.topics.arrays import sums

_PRIOR_TOKENS = 20


@dataclass(frozen=True)
class FittedTopics:
    """K topics over V terms, and D articles of the fit: an event's threads or a window's topics."""

    passages: Passages
    terms: Sequence[str]
    token_terms: NDArray[np.int32]
    """For each token of the passages its place in `terms`, or -1 if the model left it out."""
    token_topics: NDArray[np.int32]
    """For each token of the passages its assigned topic, or -1 if the model left it out."""
    topic_words: NDArray[np.float32]
    """K x V probabilities."""
    article_topics: NDArray[np.float32]
    """D x K weights, the rows as in `passages.articles`."""
    source: tuple[Passages, NDArray[np.int64]] | None = None
    """The passages that these were taken from, and their rows there."""

    @cached_property
    def relevance(self) -> NDArray[np.float32]:
        """D x K. An article of a few words is all one topic by chance, so it counts less."""
        lengths = sums(self.token_terms >= 0, self.passages.starts).astype(np.float32)
        return self.article_topics * (lengths / (lengths + _PRIOR_TOKENS))[:, None]


@dataclass(frozen=True)
class TopicLabel:
    label: str
    """Empty only for a topic without tokens."""
    thread_words: tuple[str, ...]
    phrases: tuple[str, ...]
    """Best first."""
    score: float
    """Higher is better; comparable within one labeller."""
    is_story: bool = True
    choices: tuple[tuple[str, float], ...] = ()
    """The labels that would do, best first, each with how well it fits beside the best's 1."""


Labeller = Callable[[FittedTopics, LakeSettings], list[TopicLabel]]
"""Labels the K topics in their order. It may read the settings that the stage declares."""
