"""The storyline stages' reading and writing, apart from their planning, which must stay light."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl

from storyriver.lake import Output, Snapshot, checkpoints
from storyriver.settings import Settings
from storyriver.stages.stage import WHOLE_LAKE
from storyriver.storylines import chains, history, ids
from storyriver.storylines.fit import CARRYING_WEIGHT, Fit
from storyriver.storylines.portraits import LEAST_PROBABILITY
from storyriver.storylines.window import study
from storyriver.tables import storylines as tables
from storyriver.tables.model import ARTICLE_TOPICS, ASSIGNMENTS, MODEL_TERMS, TOPIC_WORDS
from storyriver.tables.text import MENTIONS
from storyriver.topics.crew import crew_of

_Boundaries = Mapping[str, tuple[str, str]]


def read_fit(snapshot: Snapshot, key: str) -> Fit:
    words = snapshot.scan(TOPIC_WORDS, key).filter(pl.col("probability") >= LEAST_PROBABILITY)
    return Fit(
        assignments=snapshot.read(ASSIGNMENTS, key),
        article_topics=snapshot.read(ARTICLE_TOPICS, key),
        topic_words=words.select("topic", "term_id", "slice_start", "probability").collect(),
        terms=snapshot.read(MODEL_TERMS, key)["term"],
        families=np.arange(snapshot.units("model")[key].facts["topics"]),
    )


def study_window(snapshot: Snapshot, settings: Settings, key: str) -> Output:
    fit = read_fit(snapshot, key)
    mentions = snapshot.read(MENTIONS, key, *snapshot.units("model")[key].facts["context"])
    with crew_of(settings.workers) as crew:
        found = study(fit, mentions, date.fromisoformat(key), settings, crew)
    own = fit.slices.filter(~pl.col("is_context"))
    return Output(
        {
            tables.TOPIC_PRESENCE: found.presence,
            tables.TOPIC_TOP_WORDS: found.words,
            tables.TOPIC_ARTICLES: found.articles,
            tables.TOPIC_NAMES: found.names,
            tables.TOPIC_SIMILARITIES: found.similarities,
            tables.TOPIC_STEPS: found.steps,
            tables.SPAN_WORDS: found.span_words,
        },
        {"slices": own.select(pl.col("slice_start").cast(str), "slice_articles").rows()},
    )


def link_windows(snapshot: Snapshot, later: str, earlier: str, owner: str) -> Output:
    """Match two windows' spans on the articles that `owner` saw of the other."""
    other = earlier if owner == later else later
    start = date.fromisoformat(owner)
    shared = (
        snapshot.scan(ASSIGNMENTS, owner)
        .filter("is_context", (pl.col("day") < start) == (owner == later))
        .select("article", "article_id", "slice_start")
    )
    seen = snapshot.scan(ARTICLE_TOPICS, owner).filter(pl.col("weight") >= CARRYING_WEIGHT)
    own = snapshot.scan(tables.TOPIC_ARTICLES, other)
    sides = {
        owner: _with_spans(snapshot, owner, seen.join(shared, on="article")),
        other: _with_spans(snapshot, other, own.join(shared, on="article_id", how="semi")),
    }
    links = chains.match_on_articles(sides[earlier], sides[later]).with_columns(
        window_start=date.fromisoformat(later), earlier_window=date.fromisoformat(earlier)
    )
    return Output({tables.SPAN_LINKS: links})


def join_windows(snapshot: Snapshot, settings: Settings, boundaries: _Boundaries) -> Output:
    presence = snapshot.read(tables.TOPIC_PRESENCE)
    joined = chains.join_spans(
        presence, snapshot.read(tables.SPAN_LINKS), snapshot.read(tables.SPAN_WORDS)
    )
    spans, register = _identify(snapshot, joined.spans)
    slices = _slices(snapshot, settings)
    told = history.tell(
        replace(joined, spans=spans),
        presence,
        snapshot.read(tables.TOPIC_SIMILARITIES),
        slices,
        settings.group_threshold,
    )
    tested = snapshot.scan(tables.TOPIC_STEPS).drop_nulls("strength").drop(pl.selectors.list())
    steps = history.own_steps(tested.collect(), spans, _owned(snapshot, settings, boundaries))
    turns = snapshot.units("turns")
    by_window = {str(key): rows for (key,), rows in told.places.group_by("window_start")}
    return Output(
        {
            tables.SLICES: slices,
            tables.TOPIC_STORYLINES: told.places,
            tables.STORYLINE_FACTS: told.facts,
            tables.STORYLINE_STEPS: steps,
            tables.STORYLINE_SURGES: told.surges,
            tables.LINEAGE: told.lineage,
            tables.RETIRED_STORYLINES: register.retired,
            tables.STORYLINE_ANCHORS: register.anchors,
        },
        {
            "turns": {key: unit.address for key, unit in turns.items()},
            "windows": {
                key: checkpoints.digest(by_window[key].write_csv() if key in by_window else "")
                for key in turns
            },
        },
    )


def _with_spans(snapshot: Snapshot, key: str, carriers: pl.LazyFrame) -> pl.DataFrame:
    spans = snapshot.scan(tables.TOPIC_PRESENCE, key).select("topic", "slice_start", "span")
    found = carriers.join(spans, on=["topic", "slice_start"])
    return found.select(*chains.SPAN, "article_id", pl.col("weight").cast(float)).collect()


def _identify(snapshot: Snapshot, spans: pl.DataFrame) -> tuple[pl.DataFrame, ids.Register]:
    """Only the windows that changed since the last run have their articles read."""
    last = snapshot.units("storylines").get(WHOLE_LAKE)
    seen = last.facts["turns"] if last else {}
    turns = snapshot.units("turns")
    changed = [key for key, unit in turns.items() if seen.get(key) != unit.address]
    return ids.assign_ids(
        spans,
        ids.Register(
            snapshot.read(tables.STORYLINE_ANCHORS), snapshot.read(tables.RETIRED_STORYLINES)
        ),
        [date.fromisoformat(key) for key in turns if key not in changed],
        (_with_spans(snapshot, key, snapshot.scan(tables.TOPIC_ARTICLES, key)) for key in changed),
    )


def _slices(snapshot: Snapshot, settings: Settings) -> pl.DataFrame:
    sizes = [
        (date.fromisoformat(start), articles)
        for unit in snapshot.units("turns").values()
        for start, articles in unit.facts["slices"]
    ]
    return history.coverage(
        [date.fromisoformat(day) for day in snapshot.units("extract")],
        pl.DataFrame(sizes, {"slice_start": pl.Date, "articles": pl.Int64}, orient="row"),
        settings.grid,
    )


def _owned(snapshot: Snapshot, settings: Settings, boundaries: _Boundaries) -> pl.DataFrame:
    """A window answers for its own slices, and for a neighbour's where it owns the boundary."""
    backwards = {key for key, (_, owner) in boundaries.items() if owner == key}
    forwards = {earlier for earlier, owner in boundaries.values() if owner == earlier}
    rows = []
    for key in snapshot.units("turns"):
        start = date.fromisoformat(key)
        since = settings.grid.shift(start, -settings.window_slices * (key in backwards))
        until = settings.grid.shift(start, settings.window_slices * (1 + (key in forwards)) - 1)
        rows.append((start, since, until))
    return pl.DataFrame(
        rows, dict.fromkeys(["window_start", "since", "until"], pl.Date), orient="row"
    )
