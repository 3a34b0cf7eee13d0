"""Find each window's misspelt words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import batched
from typing import TYPE_CHECKING

from storyriver.lake import Output, Snapshot
from storyriver.settings import Settings
from storyriver.stages.stage import GRID_SETTINGS, Stage, addresses, window_days
from storyriver.tables.text import CORRECTIONS, DAY_FORMS, DAY_TOKENS

if TYPE_CHECKING:
    import polars as pl

_DAYS_AT_ONCE = 8


def annotated_days(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    """For each window, the addresses of its annotated days."""
    return {
        window: addresses(snapshot, "annotate", keys=days)
        for window, days in window_days(snapshot, settings).items()
    }


def read_days(
    snapshot: Snapshot, days: Iterable[str]
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Each day's annotated articles and forms. A few are read at a time, to use every core."""
    import polars as pl

    for some in batched(days, _DAYS_AT_ONCE, strict=False):
        tokens, forms = (
            pl.collect_all(snapshot.scan(table, day) for day in some)
            for table in (DAY_TOKENS, DAY_FORMS)
        )
        yield from zip(tokens, forms, strict=True)


def _perform(snapshot: Snapshot, settings: Settings, window: str) -> Output:
    import polars as pl

    from storyriver.text.annotation import join_days
    from storyriver.text.spelling import corrections, outside_foreign_phrases

    days = window_days(snapshot, settings)[window]
    forms = (
        snapshot.scan(DAY_FORMS, *days)
        .group_by("surface", "lemma", "tag", "entity", "position")
        .agg(pl.sum("tokens"))
    )
    found = corrections(forms.collect(), settings.language, settings.spelling)
    if settings.spelling == "guarded" and found.height:
        texts = (join_days([day])[1] for day in read_days(snapshot, days))
        found = outside_foreign_phrases(found, texts, settings.language)
    table = found.with_columns(window_start=date.fromisoformat(window))
    return Output({CORRECTIONS: table}, {"corrections": found.height})


STAGES = (Stage("spell", 1, ("language", "spelling", *GRID_SETTINGS), annotated_days, _perform),)
