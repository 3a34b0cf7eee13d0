"""Turn each window's annotated articles into its terms, documents, names and passages."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from storyriver.errors import UserError
from storyriver.lake import Output, Snapshot
from storyriver.settings import Settings
from storyriver.stages.spell import annotated_days, read_days
from storyriver.stages.stage import GRID_SETTINGS, Stage, window_days
from storyriver.tables import text as tables

if TYPE_CHECKING:
    import polars as pl

# In a window with fewer articles, a stray item is listed and does not stop a lake that has others.
_LEAST_FOR_A_VERDICT = 20
_HOPELESS_SHARE = 0.95


def _inputs(snapshot: Snapshot, settings: Settings) -> dict[str, object]:
    spelt = snapshot.units("spell")
    return {
        key: (days, spelt[key].address) for key, days in annotated_days(snapshot, settings).items()
    }


def _perform(snapshot: Snapshot, settings: Settings, window: str) -> Output:
    import polars as pl

    from storyriver.text.annotation import join_days
    from storyriver.text.language import separator
    from storyriver.text.window import read_window
    from storyriver.topics.crew import crew_of

    articles, tokens = join_days(read_days(snapshot, window_days(snapshot, settings)[window]))
    _check_language(snapshot, articles, settings.language, window)
    with crew_of(settings.workers) as crew:
        text = read_window(
            articles,
            tokens,
            snapshot.read(tables.CORRECTIONS, window),
            settings.language,
            settings.stop_list,
            settings.stop_words,
            crew,
        )
    left_out = text.articles.filter(~pl.col("is_modelled")).with_columns(
        reason=pl.when(pl.col("other_language").is_not_null())
        .then(pl.lit("other language"))
        .when(pl.col("duplicate_of").is_not_null())
        .then(pl.lit("duplicate"))
        .otherwise(pl.lit("no terms"))
    )
    frames = {
        tables.TERMS: text.terms,
        tables.DOCUMENTS: text.articles.filter("is_modelled"),
        tables.MENTIONS: text.mentions,
        tables.DUPLICATES: left_out.drop_nulls("duplicate_of"),
        tables.UNMODELLED: left_out,
        tables.VOCABULARY_FUNNEL: text.funnel,
        tables.LEXICON: text.lexicon.with_row_index("form"),
        tables.PASSAGES: text.articles,
    }
    facts = {
        "documents": frames[tables.DOCUMENTS].height,
        "duplicates": frames[tables.DUPLICATES].height,
        "other_language": left_out["other_language"].count(),
        "no_terms": left_out.filter(reason="no terms").height,
        "separator": separator(settings.language),
    }
    start = date.fromisoformat(window)
    return Output({t: frame.with_columns(window_start=start) for t, frame in frames.items()}, facts)


def _check_language(snapshot: Snapshot, articles: pl.DataFrame, language: str, window: str) -> None:
    guesses = articles["other_language"].drop_nulls()
    is_alone = not any(unit.facts["in_language"] for unit in snapshot.units("annotate").values())
    if len(guesses) >= _HOPELESS_SHARE * articles.height and (
        is_alone or articles.height >= _LEAST_FOR_A_VERDICT
    ):
        guess = guesses.mode().sort()[0]
        cure = "the right --language" if guess == "und" else f"--language {guess}, or the right one"
        raise UserError(
            f"The articles of the window from {window} are not in the lake's language, {language}; "
            f"give {cure}, with a --lake for each language."
        )


_SETTINGS = ("language", "stop_list", "stop_words", *GRID_SETTINGS)
STAGES = (Stage("vocabulary", 1, _SETTINGS, _inputs, _perform, holds_window=True),)
