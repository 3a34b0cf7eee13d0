"""The default labeller: noun phrases and names, as a topic's own top articles write them."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from storyriver.labels.judges import thread_words
from storyriver.labels.labeller import FittedTopics, TopicLabel
from storyriver.labels.likeness import likeness
from storyriver.labels.phrasebook import Phrasebook
from storyriver.labels.proposals import Proposer
from storyriver.labels.ranking import ranked
from storyriver.labels.subject import COVERED, Floats, Subject, usual_truth
from storyriver.labels.wording import wording_of
from storyriver.settings import LakeSettings
from storyriver.text.passages import Passages
from storyriver.text.tokens import Mask

_PHRASES_SHOWN = 6
_CHOICES = 20
_TABLE_FIGURES = 0.45
_MANY_TOPICS = 8
_FAIR_SHARES = 10
_COHESION_POWER, _LEAST_SOUNDNESS = 1.4, 0.0004
_RIVALS = 10
_SURE_COVERAGE = 0.85

# A window is read once, for its storylines and for all their threads.
_books = WeakKeyDictionary[Passages, Phrasebook]()


def label_topics(fitted: FittedTopics, settings: LakeSettings) -> list[TopicLabel]:
    passages, rows = fitted.source or (fitted.passages, np.arange(len(fitted.article_topics)))
    if passages not in _books:
        _books[passages] = Phrasebook.of(passages, wording_of(settings.language))
    book, told = _books[passages], np.zeros((passages.articles.height, len(fitted.topic_words)))
    background, told[rows] = usual_truth(book, rows), fitted.relevance
    labels, is_everywhere = [], _is_everywhere(fitted.article_topics)
    for topic, words in enumerate(thread_words(fitted, settings)):
        found = describe(book, told[:, topic], background)
        label = found.label or ", ".join(words)
        is_story = found.is_story and not is_everywhere[topic]
        labels.append(replace(found, label=label, thread_words=words, is_story=is_story))
    return _distinct(labels)


def _is_everywhere(weights: NDArray[np.float32]) -> Mask:
    """A topic of everyday words runs through the articles of many stories, and leads few."""
    topics = weights.shape[1]
    is_other = weights.argmax(axis=1)[:, None] != np.arange(topics)
    # The more topics there are, the fewer of the others' articles a story reaches.
    reach = np.clip(_FAIR_SHARES / topics, 1 / 3, 1 / 2) * is_other.sum(axis=0)
    return np.asarray(
        ((is_other & (weights >= 0.1)).sum(axis=0) > reach) & (topics >= _MANY_TOPICS)
    )


def describe(book: Phrasebook, relevance: Floats, background: Floats) -> TopicLabel:
    """The label of the articles that have this relevance; empty if they hold no phrase."""
    nothing = TopicLabel("", (), (), 0.0, is_story=False)
    if not relevance.any():
        return nothing
    subject = Subject.of(book, relevance, background)
    proposer = Proposer(book, subject)
    singles, phrases = proposer.proposals()
    proposals = ranked(proposer, singles)
    if not proposals:
        return nothing
    best = proposals[0]
    is_table = subject.weights @ book.figures[subject.articles] > _TABLE_FIGURES
    coverage = max(subject.leading @ (rival.truth >= COVERED) for rival in proposals[:_RIVALS])
    choices: dict[frozenset[str], tuple[str, float]] = {}
    for proposal in proposals[:_CHOICES]:
        text = (
            book.wording.figures.format(proposal.text) if is_table else proposer.general(proposal)
        )
        choices.setdefault(likeness(text), (_capitalised(text), proposal.score / best.score))
    fitting = tuple(choices.values())
    shown = tuple(phrase.text for phrase in phrases[:_PHRASES_SHOWN])
    is_sound = best.score * subject.cohesion**_COHESION_POWER >= _LEAST_SOUNDNESS
    # A label that no headline has scores low, though nearly every article may open with it.
    is_story = not is_table and (is_sound or coverage >= _SURE_COVERAGE)
    return TopicLabel(fitting[0][0], (), shown, float(best.score), bool(is_story), fitting)


def _capitalised(text: str) -> str:
    """But "iPhone" stays as it is."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _distinct(labels: list[TopicLabel]) -> list[TopicLabel]:
    """The strongest topics choose first."""
    taken = set()
    chosen = list(labels)
    for topic in np.argsort([-label.score for label in labels], kind="stable"):
        own = labels[topic]
        free = (text for text, _ in own.choices if likeness(text) not in taken)
        chosen[topic] = replace(own, label=next(free, own.label))
        taken.add(likeness(chosen[topic].label))
    return chosen
