"""The default labeller, on articles written to show one thing each."""

from datetime import date, timedelta
from itertools import cycle

import numpy as np
import polars as pl
import pytest

import storyriver
from storyriver.labels.labeller import FittedTopics
from storyriver.labels.likeness import likeness
from storyriver.labels.naming import Choices, Storyline, name_storylines
from storyriver.labels.phrases import label_topics
from storyriver.lake import Lake
from storyriver.settings import Settings
from storyriver.stages.passages import load_passages

TOWNS = ["Arlen", "Brisco", "Corvey", "Dunmore", "Elgar", "Farrow", "Garside", "Hollis"]
ASIDES = ["on appeal", "despite objections", "after a review", "this spring", "at last", "again"]
STORIES = {
    "event": (
        "{town} council bans plastic bags {aside}",
        "The council of {town} banned plastic bags {aside}. Shops must stop giving out plastic "
        "bags, and shoppers in {town} may bring their own.",
    ),
    "name": (
        "Earthquake in Peru damages {town} {aside}",
        "An earthquake shook southern Peru and damaged {town} {aside}. The earthquake cut "
        "roads in Peru, and rescuers reached {town}.",
    ),
    "verb": (
        "{town} Mills sets quarterly",
        "{town} Mills declared a dividend {aside}. The dividend goes to holders of its shares, "
        "and the board set a date.",
    ),
    "compound": (
        "Brexit vote divides {town} {aside}",
        "The exit vote divided {town} {aside}. Voters argued over Brexit and the exit vote.",
    ),
    "table": (
        "{town} harbour tides",
        "Tides at {town} 4.{n}1 5.{n}2 3.{n}3 6.{n}4 2.{n}5 7.{n}6 1.{n}7 8.{n}8 9.{n}9 {n}0.5",
    ),
}


# A topic of leftovers: three of its articles share a story, and the others have one each.
LEFTOVERS = [
    ("Ferry strike strands tourists", "A ferry strike stranded tourists on the islands."),
    ("Crews extend ferry strike", "Crews extended the ferry strike over wages."),
    ("Ferry strike ends in pay deal", "The ferry strike ended after owners offered a bonus."),
    ("Violinist wins prize", "A young violinist won a prize for her sonata."),
    ("Glacier shrinks", "The glacier has lost ice since a survey by geologists."),
    ("Bakery opens", "A bakery opened with bread, cakes and pastries."),
    ("Comet passes", "Astronomers watched a comet through telescopes."),
    ("Goalkeeper retires", "The goalkeeper retired with a knee injury."),
    ("Museum finds painting", "A museum found a painting in its cellar."),
    ("Wolves return", "Wolves have returned to the forest, worrying shepherds."),
]
TOPICS = [*STORIES, "leftovers"]


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    """Each story is made a topic by hand, so that only the labeller is on trial."""
    rows = [
        (
            date(2024, 3, 4) + timedelta(days=n % 3),
            *(text.format(town=town, aside=aside, n=n) for text in texts),
            story,
        )
        for story, texts in STORIES.items()
        for n, (town, aside) in enumerate(zip(TOWNS, cycle(ASIDES)))
    ]
    rows += [(date(2024, 3, 4), *texts, "leftovers") for texts in LEFTOVERS]
    lake = tmp_path_factory.mktemp("phrases")
    news = pl.DataFrame(rows, ["date", "headline", "body", "codes"], orient="row")
    storyriver.run(news, lake=lake, annotator="rules")
    snapshot = Lake(lake).published()
    codes = dict(snapshot.connect().sql("SELECT article_id, codes[1] FROM articles").fetchall())
    passages = load_passages(snapshot, next(iter(snapshot.units("vocabulary"))))
    topics = np.array([TOPICS.index(codes[a]) for a in passages.articles["article_id"]])
    token_topics = np.repeat(topics, np.diff(passages.starts)).astype(np.int32)
    words = np.zeros((len(TOPICS), passages.lexicon.height), np.float32)
    np.add.at(words, (token_topics, passages.forms), 1)
    weights = np.eye(len(TOPICS), dtype=np.float32)[topics]
    terms = passages.lexicon["surface"].to_list()
    fitted = FittedTopics(passages, terms, passages.forms, token_topics, words, weights)
    return dict(zip(TOPICS, label_topics(fitted, Settings()), strict=True))


def test_a_headlines_verb_becomes_the_noun_of_its_event(labels):
    assert labels["event"].label == "Plastic bag bans"


def test_a_name_that_all_the_articles_share_leads_the_label(labels):
    assert labels["name"].label in ("Peru earthquake", "Earthquake in Peru")


def test_a_headlines_verb_is_no_label_though_nothing_follows_it(labels):
    assert labels["verb"].label in ("Dividend", "Dividends")


def test_a_name_is_not_swapped_for_a_word_within_it(labels):
    assert "Brexit" in labels["compound"].label


def test_a_topic_of_tables_is_no_story(labels):
    stories = ("event", "name", "compound", "table")
    assert [labels[story].is_story for story in stories] == [True, True, True, False]


def test_articles_with_little_in_common_are_no_story_though_a_label_fits_a_few(labels):
    assert labels["leftovers"].label.startswith("Ferry strike")
    assert not labels["leftovers"].is_story


def test_a_story_that_no_headline_names_is_a_story(labels):
    assert labels["verb"].is_story


def storyline(number, window, **fits):
    return Storyline(number, frozenset([date(2024, window, 1)]), Choices(fits, 10))


def test_a_label_stays_while_it_fits():
    storylines = [storyline(1, 1, Floods=1, Rain=0.8), storyline(2, 1, Strikes=1, Wages=0.3)]
    assert name_storylines(storylines, {1: "Rain", 2: "Wages"}, {}) == {1: "Rain", 2: "Strikes"}


def test_only_storylines_of_different_windows_may_share_a_label():
    storylines = [
        storyline(1, 1, Floods=1),
        storyline(2, 1, Flood=1, Rain=0.5),
        storyline(3, 2, Floods=1),
    ]
    assert name_storylines(storylines, {}, {}) == {1: "Floods", 2: "Rain", 3: "Floods"}


def test_reuters_labels_are_distinct_and_end_in_no_verb_or_unit(reuters_lake):
    connection = storyriver.connect(reuters_lake)
    found = connection.sql(
        "SELECT DISTINCT storyline_id, window_start, label "
        "FROM storylines JOIN topic_storylines USING (storyline_id)"
    ).fetchall()
    assert len({(window, likeness(label)) for _, window, label in found}) == len(found) > 100

    nouns = connection.sql(
        "SELECT DISTINCT lower(surface) FROM lexicon "
        "WHERE tag IN ('NOUN', 'PROPN') AND role IN ('word', 'name')"
    ).fetchall()
    endings = {label.lower().removesuffix("'s").split()[-1] for _, _, label in found}
    assert {likeness(word) for word in endings} <= {likeness(word) for (word,) in nouns}
    assert endings.isdisjoint({"mln", "dlrs", "pct", "cts", "stg", "said", "says"})
