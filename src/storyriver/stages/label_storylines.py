"""Labels for the lake's storylines and groups, and the labels that users give."""

import polars as pl

from storyriver.errors import UserError
from storyriver.labels.likeness import likeness
from storyriver.labels.naming import Choices, Storyline, name_group, name_storylines
from storyriver.lake import Output, Snapshot, checkpoints
from storyriver.report import printable
from storyriver.settings import Settings
from storyriver.stages.label import LABEL_SETTINGS
from storyriver.stages.stage import WHOLE_LAKE
from storyriver.tables.labels import (
    RENAMES,
    SPAN_LABELS,
    SPAN_STORYLINES,
    STORYLINE_GROUPS,
    STORYLINE_LABELS,
)
from storyriver.tables.storylines import (
    RETIRED_STORYLINES,
    STORYLINE_FACTS,
    TOPIC_PRESENCE,
    TOPIC_STORYLINES,
)

LONGEST_LABEL = 120


def label_storylines(snapshot: Snapshot, settings: Settings) -> Output:
    recipe = checkpoints.digest([getattr(settings, name) for name in LABEL_SETTINGS])
    spans = _spans(snapshot)
    ranked = _ranked(snapshot, spans)
    own_spans = spans.rows_by_key("storyline_id", named=True)
    storylines = [
        Storyline(
            number,
            frozenset(span["window_start"] for span in own_spans[number]),
            Choices.pooled(
                [
                    Choices(dict(zip(span["choices"], span["fits"], strict=True)), span["articles"])
                    for span in own_spans[number]
                ]
            ),
        )
        for number in ranked["storyline_id"]
    ]
    renamed = _renamed(snapshot)
    labels = name_storylines(storylines, _previous(snapshot, recipe), renamed)
    ranked = ranked.with_columns(
        label=pl.Series([labels[number] for number in ranked["storyline_id"]], dtype=pl.String),
        is_renamed=pl.col("storyline_id").is_in(pl.Series(list(renamed), dtype=pl.Int32).implode()),
    )
    tables = {
        SPAN_STORYLINES: spans,
        STORYLINE_LABELS: ranked,
        STORYLINE_GROUPS: _groups(ranked, storylines),
    }
    return Output(tables, {"recipe": recipe})


def _spans(snapshot: Snapshot) -> pl.DataFrame:
    """Each storyline's labelled spans, the one with the most articles first."""
    return (
        snapshot.scan(TOPIC_STORYLINES)
        .join(snapshot.scan(TOPIC_PRESENCE), TOPIC_STORYLINES.key)
        .group_by("storyline_id", "window_start", "span")
        .agg(pl.col("articles").sum())
        .join(snapshot.scan(SPAN_LABELS), SPAN_LABELS.key)
        .sort(-pl.col("articles"), "window_start", "span", "storyline_id")
        .collect()
    )


def _ranked(snapshot: Snapshot, spans: pl.DataFrame) -> pl.DataFrame:
    articles = pl.col("articles")
    described = spans.group_by("storyline_id").agg(
        pl.col("thread_words", "phrases").first(),
        is_story=2 * articles.filter("is_story").sum() >= articles.sum(),
    )
    return (
        snapshot.read(STORYLINE_FACTS)
        .join(described, "storyline_id")
        .sort(~pl.col("is_story"), -articles, "storyline_id")
        .with_row_index("rank", 1)
    )


def _previous(snapshot: Snapshot, recipe: str) -> dict[int, str]:
    """Whoever picks another labeller wants its labels, however well the old ones fit."""
    last = snapshot.units("label_storylines").get(WHOLE_LAKE)
    if last is None or last.facts["recipe"] != recipe:
        return {}
    labels = snapshot.read(STORYLINE_LABELS).filter(~pl.col("is_renamed"))
    return dict(labels.select("storyline_id", "label").iter_rows())


def _groups(ranked: pl.DataFrame, storylines: list[Storyline]) -> pl.DataFrame:
    groups = ranked.group_by("group_id", maintain_order=True).agg(
        "rank", "label", storylines=pl.len()
    )
    labels = [
        name_group([storylines[rank - 1].choices for rank in ranks], own)
        for ranks, own in groups.select("rank", "label").iter_rows()
    ]
    return groups.with_columns(label=pl.Series(labels, dtype=pl.String))


def _renamed(snapshot: Snapshot) -> dict[int, str]:
    """The last label given to each storyline; failing that, to one that it replaced."""
    renames = (
        snapshot.read(RENAMES)
        .join(snapshot.read(RETIRED_STORYLINES), "storyline_id", how="left")
        .sort(pl.col("replaced_by").is_null(), "number")
        .select(pl.coalesce("replaced_by", "storyline_id"), "label")
    )
    return {number: label for number, label in dict(renames.iter_rows()).items() if label}


def live_id(snapshot: Snapshot, storyline_id: int) -> int:
    """The id itself, or that of the storyline that replaced it."""
    successors = dict(snapshot.read(RETIRED_STORYLINES).iter_rows())
    found: int = successors.get(storyline_id) or storyline_id
    if found not in snapshot.read(STORYLINE_FACTS)["storyline_id"].to_list():
        raise UserError(
            f"There is no storyline {storyline_id}; list them with "
            'storyriver sql "SELECT storyline_id, label FROM storylines".'
        )
    return found


def with_rename(snapshot: Snapshot, storyline_id: int, label: str | None) -> Snapshot:
    """None gives the storyline back to the labeller."""
    storyline_id = live_id(snapshot, storyline_id)
    text = "" if label is None else _checked(snapshot, storyline_id, label)
    rows = [*snapshot.read(RENAMES).select("storyline_id", "label").rows(), (storyline_id, text)]
    renames = pl.DataFrame(rows, ["storyline_id", "label"], orient="row").with_row_index(
        "number", 1
    )
    address = checkpoints.digest("rename", rows)
    output = Output({RENAMES: renames})
    unit = checkpoints.save(snapshot.root, "rename", WHOLE_LAKE, address, address, output)
    return snapshot.with_units([unit])


def _checked(snapshot: Snapshot, storyline_id: int, label: str) -> str:
    # Bytes that are not UTF-8 reach a command as lone surrogates, which no file can hold.
    text = " ".join(printable(label.encode(errors="replace").decode()).split())
    if not 0 < len(text) <= LONGEST_LABEL:
        raise UserError(
            f"A label needs 1 to {LONGEST_LABEL} characters, not {len(text)}; to undo a rename, "
            "give --reset instead."
        )
    spans = snapshot.read(SPAN_STORYLINES)
    beside = spans.join(spans.filter(storyline_id=storyline_id), "window_start", how="semi")
    for other, own in _renamed(snapshot).items():
        is_rival = other != storyline_id and other in beside["storyline_id"]
        if is_rival and likeness(own) == likeness(text):
            raise UserError(f"Storyline {other} is already called {own!r}; choose another label.")
    return text
