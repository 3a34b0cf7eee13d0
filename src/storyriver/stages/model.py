"""The model stage: one dynamic topic model a window, each started from the nearest fitted one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import date

from storyriver.lake import Output, Snapshot, Unit, checkpoints
from storyriver.settings import MOST_TOPICS, Settings
from storyriver.stages.stage import GRID_SETTINGS, Stage, addresses, window_days
from storyriver.tables.model import ASSIGNMENTS

_VERSION = 2
_SETTINGS = ("topics", "seed", "engine", "drift", *GRID_SETTINGS)
_TEXT_SETTINGS = ("language", "annotator", "spelling", "stop_list", "stop_words")
_PAPER_TOPICS, _PAPER_ARTICLES = 104, 83_650
_LEAST_ARTICLES_A_TOPIC = 25
_LEAST_TOPICS = 5
_WORTHWHILE_GROWTH = 1.25


@dataclass(frozen=True)
class Lineage:
    """What a fit takes from the fits that are already there."""

    parent: Unit | None
    context: tuple[str, ...]
    order: int


def default_topics(articles: int, inherited: int = 0, filled: float = 1) -> int:
    """The storyline paper's number, scaled by the cube root: a small paper has many beats too.

    If only a share of the window is `filled`, it is for the articles that the whole would have.
    """
    scaled = _PAPER_TOPICS * math.cbrt(articles / filled / _PAPER_ARTICLES)
    asked = max(_LEAST_TOPICS, round(min(scaled, articles / _LEAST_ARTICLES_A_TOPIC)))
    return min(asked, MOST_TOPICS) if asked >= inherited * _WORTHWHILE_GROWTH else inherited


def _inputs(snapshot: Snapshot, settings: Settings) -> dict[str, str]:
    windows = snapshot.units("vocabulary")
    return {key: unit.address for key, unit in windows.items() if unit.facts["documents"]}


def _recipe(snapshot: Snapshot, settings: Settings) -> str:
    """Fits that were made by another recipe are about to be replaced, and are no parents."""
    shaping = {name: getattr(settings, name) for name in _SETTINGS}
    return checkpoints.digest(_VERSION, shaping, [snapshot.settings[n] for n in _TEXT_SETTINGS])


def _fitted(snapshot: Snapshot, settings: Settings) -> dict[str, Unit]:
    recipe = _recipe(snapshot, settings)
    return {
        k: unit for k, unit in snapshot.units("model").items() if unit.facts["recipe"] == recipe
    }


def _slices_apart(settings: Settings, first: str, second: str) -> int:
    numbers = [settings.grid.slice_number(date.fromisoformat(key)) for key in (first, second)]
    return abs(numbers[0] - numbers[1])


def _first(snapshot: Snapshot, settings: Settings, stale: list[str]) -> str:
    """An empty lake starts from its fullest window, and grows outwards from what is fitted."""
    fitted, windows = _fitted(snapshot, settings), snapshot.units("vocabulary")
    if not fitted:
        return max(stale, key=lambda key: windows[key].facts["documents"])
    return min(stale, key=lambda key: min(_slices_apart(settings, key, other) for other in fitted))


def _lineage(snapshot: Snapshot, settings: Settings, key: str) -> Lineage:
    fitted = _fitted(snapshot, settings)
    apart = {other: _slices_apart(settings, key, other) for other in fitted}
    return Lineage(
        parent=fitted[min(fitted, key=apart.__getitem__)] if fitted else None,
        context=tuple(other for other in fitted if apart[other] == settings.window_slices),
        order=max((unit.facts["order"] + 1 for unit in fitted.values()), default=0),
    )


def _provenance(snapshot: Snapshot, settings: Settings, key: str) -> object:
    lineage = _lineage(snapshot, settings, key)
    context = addresses(snapshot, "vocabulary", keys=lineage.context)
    return lineage.parent and lineage.parent.address, context, lineage.order


def _filled_share(snapshot: Snapshot, settings: Settings, key: str, parent: Unit) -> float:
    """While a young lake is being fed, the share of a window that its days cover; otherwise 1.

    Topics that are added to a large fit stay poor, so such a lake takes all of its topics early.
    """
    start = date.fromisoformat(key)
    whole = settings.grid.window_end(start) - start
    loaded = [date.fromisoformat(day) for day in snapshot.units("extract")]
    if max(loaded) - min(loaded) >= whole:
        return 1
    days = [date.fromisoformat(day) for day in window_days(snapshot, settings)[key]]
    last_seen = snapshot.scan(ASSIGNMENTS, parent.key).select("day").max().collect().item()
    return ((max(days) - min(days)).days + 1) / whole.days if max(days) > last_seen else 1


def _perform(snapshot: Snapshot, settings: Settings, key: str) -> Output:
    from storyriver.stages import model_tables

    lineage = _lineage(snapshot, settings, key)
    parent = lineage.parent
    topics = settings.topics
    if topics == "auto":
        articles = snapshot.units("vocabulary")[key].facts["documents"]
        topics = default_topics(articles)
        if parent:
            filled = _filled_share(snapshot, settings, key, parent)
            topics = default_topics(articles, parent.facts["topics"], filled)
    window = model_tables.gather_window(snapshot, settings, key, lineage.context)
    start = model_tables.start_from(snapshot, parent, window) if parent else None
    facts = {
        "topics": topics,
        "parent": parent and parent.key,
        "context": lineage.context,
        "order": lineage.order,
        "recipe": _recipe(snapshot, settings),
    }
    return Output(
        model_tables.tables(window, model_tables.fit(window, topics, settings, start)), facts
    )


STAGES = (
    Stage("model", _VERSION, _SETTINGS, _inputs, _perform, _provenance, _first, holds_window=True),
)
